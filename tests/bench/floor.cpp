#include "floor.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "support/wire.h"

namespace skep::bench {

namespace transport = apache::thrift::transport;

Floor::Floor(const std::vector<std::string>& replies) : listener_("127.0.0.1", 0) {
  listener_.setInterruptableChildren(false);
  listener_.listen();
  process_ = ::fork();
  if (process_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (process_ > 0) return;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  while (true) {
    std::thread([&replies,
                 socket = std::static_pointer_cast<transport::TSocket>(listener_.accept())] {
      test::Wire wire(socket);
      while (const auto request = wire.receive())
        wire.send(replies.at(static_cast<size_t>(request->sequence_id)));
    }).detach();
  }
}

Floor::~Floor() {
  ::kill(process_, SIGKILL);
  ::waitpid(process_, nullptr, 0);
}

}  // namespace skep::bench
