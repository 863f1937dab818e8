#include "measure/measurer.h"

#include "device/host.h"

void measurer_init(Measurer *measurer, Module *module, Backend *backend, Heartbeat *heartbeat)
{
    *measurer = (Measurer){.module = module,
                           .backend = backend,
                           .heartbeat = heartbeat,
                           .pages_follow_threads = host_has_several_memory_nodes("/"),
                           .called = g_hash_table_new(NULL, NULL)};
    team_init(&measurer->team);
    load_watch_begin(&measurer->load, measurer->team.cpus);
}

void measurer_clear(Measurer *measurer)
{
    g_clear_pointer(&measurer->bench, bench_free);
    g_clear_pointer(&measurer->called, g_hash_table_unref);
    team_clear(&measurer->team);
}
