#include "support/process.h"

#include "platform/file.h"
#include "support/check.h"
#include "support/maps.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[256];

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

scratch_path scratch(const char *name)
{
    if (!*folder) {
        const char *temporary = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/octway-test-XXXXXX", temporary ? temporary : "/tmp");
        require(mkdtemp(folder));
        atexit(remove_folder);
    }
    scratch_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

scratch_path write_scratch_bytes(const char *name, const void *bytes, size_t size)
{
    scratch_path path = scratch(name);
    for (char *slash = path.text + strlen(folder); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path.text, 0700);
    }
    FILE *file = fopen(path.text, "wb");
    require(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

scratch_path write_scratch(const char *name, const char *text)
{
    return write_scratch_bytes(name, text, strlen(text));
}

void write_scratch_map(const char *name, const ow_map *map)
{
    ow_buffer json = map_as_json(map);
    write_scratch_bytes(name, json.items, json.count);
    ow_buffer_free(&json);
}

ow_buffer read_scratch(const char *name)
{
    ow_buffer text = {0};
    assert_ok(ow_file_read(scratch(name).text, &text, &error));
    return text;
}

static int create_output(const char *name, const char *extension)
{
    char file[128];
    snprintf(file, sizeof file, "%s.%s", name, extension);
    int descriptor = open(scratch(file).text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    require(descriptor >= 0);
    return descriptor;
}

pid_t start_program(const char *program, const char *name, const char *arguments)
{
    int out = create_output(name, "out"), err = create_output(name, "err");
    ow_buffer line = {0};
    for (const char *at = arguments; *at; at++) {
        bool is_folder = *at == '@' && strchr("/ ", at[1]);
        ow_buffer_append(&line, is_folder ? folder : at, is_folder ? strlen(folder) : 1);
    }
    ow_buffer_text(&line);

    char *words[64] = {(char *)program}, *rest = NULL;
    for (size_t i = 1; i + 1 < OW_COUNT(words); i++)
        words[i] = strtok_r(i == 1 ? (char *)line.items : NULL, " ", &rest);

    pid_t process = fork();
    require(process >= 0);
    if (!process) {
        /* A test that fails must not leave its server running. */
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(out, STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
        execv(words[0], words);
        _exit(127);
    }
    close(out);
    close(err);
    ow_buffer_free(&line);
    return process;
}

scratch_path built(const char *name)
{
    const char *build = getenv("OCTWAY_BUILD");
    scratch_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", build ? build : "build", name);
    return path;
}

pid_t start_octway(const char *name, const char *arguments)
{
    return start_program(built("octway").text, name, arguments);
}

void require_program(const char *program, const char *package)
{
    if (access(program, X_OK))
        FAIL("%s is missing; install the package %s", program, package);
}

int wait_for_exit(pid_t process)
{
    int status = 0;
    assert_int_equal(waitpid(process, &status, 0), process);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

outcome octway(const char *format, ...)
{
    static ow_buffer out, err;
    ow_buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    ow_buffer_print_list(&line, format, arguments);
    va_end(arguments);
    int code = wait_for_exit(start_octway("run", ow_buffer_text(&line)));
    ow_buffer_free(&line);
    ow_buffer_free(&out);
    ow_buffer_free(&err);
    out = read_scratch("run.out");
    err = read_scratch("run.err");
    if (code > 2 || strstr(ow_buffer_text(&err), "Sanitizer"))
        FAIL("octway ended with %d: %s", code, ow_buffer_text(&err));
    return (outcome){code, ow_buffer_text(&out), ow_buffer_text(&err)};
}

void sleep_ms(unsigned milliseconds)
{
    usleep(milliseconds * 1000);
}
