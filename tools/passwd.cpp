#include <skep/wire/secret.h>
#include <unistd.h>

#include <iostream>

#include "base/error.h"
#include "command.h"
#include "security/password_file.h"

namespace skep::tools {
namespace {

std::string ask(const char* prompt) {
  const char* typed = ::getpass(prompt);
  if (typed == nullptr) fail(ErrorKind::kFailed, "cannot read a password from the terminal");
  return typed;
}

/// Twice from a terminal, or else the first line of the input.
std::string read_password() {
  std::string password;
  if (::isatty(STDIN_FILENO) == 1) {
    password = ask("Password: ");
    if (ask("Again: ") != password) fail(ErrorKind::kInvalidInput, "the passwords differ");
  } else {
    std::getline(std::cin, password);
    password = wire::secret_in(password);
  }
  return password;
}

}  // namespace

int set_password(const Arguments& arguments) {
  security::change_password(arguments.file, arguments.user,
                            arguments.deletes ? std::nullopt : std::optional(read_password()));
  return 0;
}

}  // namespace skep::tools
