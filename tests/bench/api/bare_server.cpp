// The peer: cpp-httplib alone, tuned for speed, answering every GET with the bytes of its standard input.
#include <httplib.h>

#include <iostream>
#include <iterator>

int main() {
    const std::string body(std::istreambuf_iterator<char>(std::cin), {});
    httplib::Server server;
    server.new_task_queue = [] { return new httplib::ThreadPool(128); };
    server.set_tcp_nodelay(true).set_keep_alive_max_count(1'000'000'000);
    server.set_pre_routing_handler([&](const httplib::Request&, httplib::Response& response) {
        response.set_content(body, "application/json");
        return httplib::Server::HandlerResponse::Handled;
    });
    std::cout << server.bind_to_any_port("127.0.0.1") << std::endl;
    return server.listen_after_bind() ? 0 : 1;
}
