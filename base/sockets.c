#include "base/sockets.h"

#include <errno.h>
#include <sys/socket.h>

bool socket_send(int socket, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        ssize_t moved = send(socket, (const char *)bytes + done, count - done, MSG_NOSIGNAL);
        if (moved < 0 && errno != EINTR) {
            return false;
        }
        done += moved > 0 ? (size_t)moved : 0;
    }
    return true;
}

bool socket_receive(int socket, void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        ssize_t moved = recv(socket, (char *)bytes + done, count - done, 0);
        if (moved == 0 || (moved < 0 && errno != EINTR)) {
            return false;
        }
        done += moved > 0 ? (size_t)moved : 0;
    }
    return true;
}
