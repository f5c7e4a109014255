#include "support/database_server.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <netinet/in.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <random>

#include "base/error.h"
#include "base/file_descriptor.h"

namespace skep::test {
namespace {

std::string installed(const std::string& program) { return SKEP_DATABASES "/" + program; }

/// Below those that the kernel hands out, so that no client takes it while the server is down.
int free_port() {
  for (std::random_device random;;) {
    const auto port = static_cast<std::uint16_t>(20'000 + (random() % 12'000));
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    const FileDescriptor probe(::socket(AF_INET, SOCK_STREAM, 0));
    if (probe.get() < 0) throw std::system_error(errno, std::generic_category(), "socket");
    if (::bind(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0)
      return port;
  }
}

}  // namespace

DatabaseServer& DatabaseServer::shared(Backend backend) {
  static std::map<Backend, DatabaseServer> servers;
  return servers.try_emplace(backend, backend).first->second;
}

DatabaseServer::DatabaseServer(Backend backend) : backend_(backend), port_(free_port()) {
  run({installed("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-subj",
       "/CN=localhost", "-addext", "subjectAltName=DNS:localhost", "-keyout", "key.pem", "-out",
       "cert.pem"});
  initialise();
  start();
}

DatabaseServer::~DatabaseServer() { crash(); }

std::string DatabaseServer::plain_url(const std::string& database) const {
  return absl::StrCat(backend_ == Backend::kPostgresql ? "postgresql" : "mysql",
                      "://localhost:", port_, "/", database);
}

std::string DatabaseServer::url(const std::string& database) const {
  return absl::StrCat(plain_url(database), "?user=", kUser,
                      "&password=p%40ss/w:rd%20%26%20é&sslMode=disable");
}

Strings DatabaseServer::command(const std::string& program, const Strings& arguments) const {
  Strings words = {installed(program)};
  if (backend_ == Backend::kMysql) {
    words.insert(words.end(), {"--no-defaults", "--datadir=" + home_.path("data").string(),
                               "--skip-log-bin", "--innodb-flush-method=nosync",
                               "--innodb-doublewrite=OFF", "--performance-schema=OFF"});
    if (::geteuid() == 0) words.emplace_back("--user=root");
  } else if (::geteuid() == 0) {
    // PostgreSQL will not run as root, and another user may have no way into the checkout.
    words.insert(words.begin(),
                 {"/usr/bin/setpriv", "--reuid=65534", "--regid=65534", "--clear-groups",
                  "--securebits=+no_setuid_fixup", "--inh-caps=+dac_override",
                  "--ambient-caps=+dac_override", "--pdeathsig=KILL"});
  }
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

void DatabaseServer::run(const Strings& words) const {
  Process process(home_, Process::Other{words});
  if (process.wait() != 0)
    throw std::runtime_error(words.front() + " failed; ./dev test installs it. " +
                             process.errors());
}

void DatabaseServer::initialise() const {
  if (backend_ == Backend::kPostgresql) {
    home_.write("password", kPassword);
    // A collation that is not bytewise, as most databases have.
    run(command("initdb", {"--username", kUser, "--pwfile=password", "--auth=scram-sha-256",
                           "--encoding=UTF8", "--locale=C", "--locale-provider=icu",
                           "--icu-locale=en", "--no-sync", home_.path("data")}));
    return;
  }
  home_.write("user.sql",
              absl::StrCat("SET NAMES utf8mb4;\nCREATE USER ", kUser, " IDENTIFIED BY '", kPassword,
                           "';\nGRANT ALL ON *.* TO ", kUser, ";\n"));
  run(command("mysqld", {"--initialize-insecure", "--auto-generate-certs=OFF",
                         "--init-file=" + home_.path("user.sql").string()}));
}

void DatabaseServer::start() {
  const std::string port = std::to_string(port_);
  const std::string key = home_.path("key.pem");
  // Neither syncs its disk, because only the process ever crashes here.
  process_.emplace(
      home_,
      Process::Other{
          backend_ == Backend::kPostgresql
              ? command("postgres",
                        {"-D", home_.path("data"), "-p", port, "-h", "127.0.0.1", "-k", "", "-F",
                         "--ssl=on", "--ssl-cert-file=" + certificate(), "--ssl-key-file=" + key})
              : command("mysqld", {"--port=" + port, "--bind-address=127.0.0.1", "--mysqlx=OFF",
                                   "--socket=mysql.sock", "--innodb-flush-log-at-trx-commit=2",
                                   "--ssl-cert=" + certificate(), "--ssl-key=" + key})});
  std::string failure;
  const auto answers = [&] {
    try {
      return administrator()->connect()->exists<"SELECT 1">();
    } catch (const Error& error) {
      failure = error.what();
      return !process_->is_running();
    }
  };
  if (!eventually(answers) || !process_->is_running())
    throw std::runtime_error("the database did not start: " + failure + "\n" + process_->errors());
}

void DatabaseServer::crash() {
  if (process_) process_->stop(backend_ == Backend::kPostgresql ? SIGQUIT : SIGKILL);
  process_.reset();
}

void DatabaseServer::signal(int number) const {
  const pid_t id = process_.value().id();
  ::kill(id, number);
  // One thread takes the signal and then stops the others, which may answer a query meanwhile.
  siginfo_t stop = {};
  if (number == SIGSTOP)
    ::waitid(P_PID, static_cast<id_t>(id), &stop, WSTOPPED | WEXITED | WNOWAIT);
  const std::string children = read_file(absl::StrCat("/proc/", id, "/task/", id, "/children"));
  for (const std::string_view child : absl::StrSplit(children, ' ', absl::SkipWhitespace()))
    ::kill(std::stoi(std::string(child)), number);
}

std::unique_ptr<sql::Driver> DatabaseServer::administrator() const {
  return sql::open_driver(url(backend_ == Backend::kPostgresql ? "postgres" : "mysql"),
                          sql::IfMissing::kFail);
}

void DatabaseServer::create_database(const std::string& name) const {
  administrator()->connect()->change_schema("CREATE DATABASE " + name);
}

void DatabaseServer::drop_database(const std::string& name) const {
  administrator()->connect()->change_schema(absl::StrCat(
      "DROP DATABASE IF EXISTS ", name, backend_ == Backend::kPostgresql ? " WITH (FORCE)" : ""));
}

void DatabaseServer::cut_connections(const std::string& database) const {
  const auto driver = administrator();
  const auto sql = driver->connect();
  if (backend_ == Backend::kPostgresql) {
    sql->query<"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = ?">(
           database)
        ->next();
    return;
  }
  for (const std::int64_t id : sql::integers(
           sql->query<"SELECT id FROM information_schema.processlist WHERE db = ?">(database))) {
    try {
      sql->change_schema(absl::StrCat("KILL ", id));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it has ended by itself.
    }
  }
}

}  // namespace skep::test
