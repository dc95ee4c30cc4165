/* Running the real binary as a server. */
#pragma once

#include "measure.h"

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct spawned {
    pid_t process;
    int log; /* its standard error, which never blocks */
    char address[80], http[80];
} spawned;

/* The words end with NULL. Waits until it listens. */
static inline spawned spawn_server(const char *const *words)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        give_up("cannot make a pipe");
    spawned s = {fork(), ends[0]};
    if (!s.process) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(ends[1], STDERR_FILENO);
        execv(words[0], (char *const *)words);
        _exit(127);
    }
    close(ends[1]);
    char text[4096] = "";
    const char *notice = NULL;
    for (size_t size = 0; !notice || !strchr(notice, '\n');) {
        /* Only the end of a long log is kept. */
        if (size + 1 == sizeof text) {
            size /= 2;
            memmove(text, text + sizeof text / 2, size);
        }
        if (read(s.log, text + size++, 1) != 1)
            give_up(*text ? text : "the server did not start");
        text[size] = '\0';
        notice = strstr(text, "listening on ");
    }
    sscanf(notice, "listening on %79s", s.address);
    if ((notice = strstr(text, "http://")))
        sscanf(notice, "http://%79s", s.http);
    fcntl(s.log, F_SETFL, O_NONBLOCK);
    return s;
}

/* A field of its /proc status, such as "VmRSS:". */
static inline double megabytes(const spawned *s, const char *field)
{
    char text[8192];
    snprintf(text, sizeof text, "/proc/%d/status", (int)s->process);
    FILE *status = fopen(text, "r");
    if (!status)
        give_up("cannot read the server's status");
    text[fread(text, 1, sizeof text - 1, status)] = '\0';
    fclose(status);
    const char *line = strstr(text, field);
    if (!line)
        give_up("the server's status does not give its memory");
    return strtod(line + strlen(field), NULL) * 1024 / 1e6;
}

/* True if it ended cleanly. If not, the end of its log is shown. */
static inline bool stop_spawned(spawned *s)
{
    char text[16384];
    int status = 0;
    size_t size = 0;
    kill(s->process, SIGTERM);
    fcntl(s->log, F_SETFL, 0);
    for (ssize_t got;
         (got = read(s->log, text + size % sizeof text, sizeof text - size % sizeof text)) > 0;)
        size += (size_t)got;
    waitpid(s->process, &status, 0);
    if (status)
        fwrite(text, 1, size % sizeof text, stderr);
    close(s->log);
    return !status;
}
