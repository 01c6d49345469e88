#define _POSIX_C_SOURCE 200809L

#include "inspect/client.h"

#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

int port;
char token[64];
http_reply reply;

static void attend(void)
{
    if (tkw_attend(world).step) assert_ok(tkw_step(world, MS(10)));
}

void (*while_waiting)(void);

void start_with(tkw_inspect_desc desc)
{
    static const char start[] = "http://127.0.0.1:";
    const char *url = tkw_inspect(world, &desc, NULL);
    assert_non_null(url);
    assert_memory_equal(url, start, strlen(start));
    port = (int)strtol(url + strlen(start), NULL, 10);
    snprintf(token, sizeof token, "%s", strchr(url, '=') + 1);
    while_waiting = attend;
}

int send_raw(const char *bytes, size_t size)
{
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)port),
                                        .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const int line = socket(AF_INET, SOCK_STREAM, 0);
    assert_true(line >= 0);
    assert_int_equal(connect(line, (const struct sockaddr *)&address, sizeof address), 0);
    assert_true(send(line, bytes, size, 0) >= 0);
    return line;
}

int receive(int socket)
{
    static char text[4 << 20];
    size_t size = 0;
    for (ssize_t got = 1; got > 0;) {
        if (while_waiting) while_waiting();
        if (poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, 1) < 1) continue;
        got = recv(socket, text + size, sizeof text - 1 - size, 0);
        size += got > 0 ? (size_t)got : 0;
    }
    close(socket);
    text[size] = 0;
    json_decref(reply.json);
    reply = (http_reply){.head = text, .body = ""};
    char *gap = strstr(text, "\r\n\r\n");
    if (!gap) return 0;
    *gap = 0;
    reply.body = gap + 4;
    reply.size = size - (size_t)(reply.body - text);
    reply.json = json_loadb(reply.body, reply.size, JSON_DECODE_ANY, NULL);
    return reply.status = (int)strtol(text + strlen("HTTP/1.1"), NULL, 10);
}

int ask_raw(const char *format, ...)
{
    static char text[128 << 10];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start between files */
    const int size = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return receive(send_raw(text, (size_t)size));
}

int ask(const char *method, const char *body, const char *path, ...)
{
    char target[1024];
    va_list arguments;
    va_start(arguments, path);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start between files */
    vsnprintf(target, sizeof target, path, arguments);
    va_end(arguments);
    return ask_raw("%s %s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nAuthorization: Bearer %s\r\n"
                   "Content-Length: %zu\r\n\r\n%s",
                   method, target, port, token, strlen(body), body);
}

const char *reply_at(const char *path)
{
    static char text[4096];
    const json_t *at = reply.json;
    while (at && *path) {
        char key[64];
        const size_t length = strcspn(path, ".");
        snprintf(key, sizeof key, "%.*s", (int)length, path);
        at = json_is_array(at) ? json_array_get(at, strtoul(key, NULL, 10))
                               : json_object_get(at, key);
        path += length + (path[length] == '.');
    }
    if (!at) return "absent";
    const size_t size = json_dumpb(at, text, sizeof text - 1,
                                   JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
    text[size < sizeof text ? size : 0] = 0;
    for (char *quote = text; (quote = strchr(quote, '"'));)
        *quote = '\'';
    return text;
}

const char *id_of(tkw_entity entity)
{
    static char id[24];
    snprintf(id, sizeof id, "%uv%u", (unsigned)entity.index, (unsigned)entity.generation);
    return id;
}
