/* Whole messages over a stream socket. */
#ifndef IKBENCH_BASE_SOCKETS_H
#define IKBENCH_BASE_SOCKETS_H

#include <stdbool.h>
#include <stddef.h>

/* Both are false once the other end has gone. */
bool socket_send(int socket, const void *bytes, size_t count);
bool socket_receive(int socket, void *bytes, size_t count);

#endif
