#pragma once

#include <memory>

#include "query/context/context.h"
#include "query/syntax/ddl/ddl.h"

namespace skep::query::ddl {

void run(Context& context, const ast::CreateDatabase& create);
void run(Context& context, const ast::AlterDatabase& alter);
void run(Context& context, const ast::DropDatabase& drop);
void run(Context& context, const ast::Use& use);
void run(Context& context, const ast::CreateTable& create);
void run(Context& context, const ast::CreateView& create);
void run(Context& context, const ast::DropTable& drop);
void run(Context& context, const ast::AlterTable& alter);
void run(Context& context, const ast::Truncate& truncate);
void run(Context& context, const ast::Analyze& analyze);

std::unique_ptr<Rows> run(Context& context, const ast::Repair& repair);
std::unique_ptr<Rows> run(Context& context, const ast::Show& show);
std::unique_ptr<Rows> run(Context& context, const ast::Describe& describe);

}  // namespace skep::query::ddl
