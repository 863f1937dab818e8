// A spec, read in two steps: spec_load takes all that the file says by itself, and spec_bind all
// that needs the workload's description.
#ifndef SPEC_SPEC_H
#define SPEC_SPEC_H

#include "record/description.h"
#include "record/plot_style.h"
#include "record/run.h"
#include "record/task.h"
#include "spec/extent.h"

typedef struct {
    const char *name;
    uint32_t flags;
    double max_size;
} VariantChoice;

typedef struct {
    bool enabled;
    GArray *variants; // of VariantChoice
} Side;

// The values that expressions can name, in order. The numeric parameters follow them.
enum {
    NAME_SIZE,
    NAME_BLOCK,
    NAME_GRID = NAME_BLOCK + 4, // each is a product, then x, y and z
    NAME_THREADS = NAME_GRID + 4,
    NAME_FIRST_PARAM,
    MAX_NAMES = NAME_FIRST_PARAM + MAX_PARAMS,
};

typedef struct {
    char *path;
    Node *root; // with its defaults written out
    uint32_t usable_cores;
    const char *name, *title;
    char *module_path;
    bool is_plugin;
    GArray *sizes, *threads; // of double, rising
    Side sides[2];           // by GX_CPU and GX_GPU
    GArray *modes;           // of Mode
    int gpu_ordinal;
    Method method;
    bool refines;
    PlotStyle plot;

    const Description *workload;   // while binding
    GPtrArray *params[MAX_PARAMS]; // each one's values, as text
    GArray *blocks, *grids;        // of Extent
    Expr *where;
    Baseline baseline;
} Spec;

// `overrides` are KEY=VALUE texts, ended by NULL.
Spec *spec_load(const char *path, const char *const *overrides, uint32_t usable_cores,
                GError **error);
bool spec_bind(Spec *spec, const Description *workload, GError **error);
void spec_free(Spec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spec, spec_free)

// Reads only the plot section, so the rest need not be valid. A NULL path gives the defaults.
bool spec_load_plot(const char *path, const char *const *overrides, PlotStyle *style,
                    GError **error);

// The YAML that repeats the experiment. The caller frees it.
char *spec_write(const Spec *spec);

// A line for each key, with its default and meaning. The caller frees it.
char *spec_help(void);

#endif
