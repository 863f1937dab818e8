#include "scripted/load.h"

#include <fcntl.h>
#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

#define SWING 0.3
#define JITTER 0.02

// All processes share it through a file, so one's work moves the clock for the next.
typedef struct {
    double spell_left_s, load;
    guint32 draws;
} Host;

static Host *open_host(const char *path)
{
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    g_assert(file >= 0 && ftruncate(file, sizeof(Host)) == 0);
    Host *host = mmap(NULL, sizeof(Host), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return host;
}

// A spell of one load lasts from a part of a visit to several runs.
double load_on(double seconds)
{
    static const double spells_s[] = {0.003, 0.03, 0.3, 3};
    static Host *host;
    static GRand *random;
    static const char *path;
    if (!*scripted_setting(&path, "SCRIPTED_LOAD"))
        return seconds;
    host = host ? host : open_host(path);
    random = random ? random : g_rand_new_with_seed(++host->draws);
    if (host->spell_left_s <= 0) {
        host->spell_left_s = spells_s[g_rand_int_range(random, 0, G_N_ELEMENTS(spells_s))];
        host->load = g_rand_boolean(random) ? 1 + SWING : 1;
    }
    host->spell_left_s -= seconds;
    return seconds * host->load * g_rand_double_range(random, 1 - JITTER, 1 + JITTER);
}
