#include "base/signals.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t caught;

static void note_signal(int number)
{
    caught = number;
}

void signals_catch(void)
{
    signal(SIGXFSZ, SIG_IGN); // a limit on file size is then a failed write, as a full disk is
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
        struct sigaction inherited;
        sigaction(numbers[i], NULL, &inherited);
        if (numbers[i] != SIGHUP || inherited.sa_handler != SIG_IGN) // under nohup it stays ignored
            sigaction(numbers[i], &action, NULL);
    }
}

int signal_caught(void)
{
    return caught;
}
