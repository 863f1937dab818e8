// A spec, read in two steps: spec_load takes all that the file says by itself, and spec_bind all
// that needs the workload's description.
#ifndef SPEC_SPEC_H
#define SPEC_SPEC_H

#include "record/description.h"
#include "record/plot_style.h"
#include "record/run.h"
#include "record/task.h"
#include "spec/declared.h"
#include "spec/extent.h"
#include "spec/own_variant.h"

typedef struct {
    const char *name;
    uint32_t flags;
    double max_size;
    const OwnVariant *own;
    GArray *blocks, *grids; // of Extent, where it has its own
} VariantChoice;

typedef struct {
    bool enabled;
    GArray *variants; // of VariantChoice
} Side;

struct Spec {
    char *path;
    Node *root; // with its defaults written out
    Problems problems;
    bool has_sections; // the root, params, cpu and gpu are each what they should be
    uint32_t usable_cores;
    const char *name, *title;
    char *module_path; // empty if the spec describes the workload
    bool is_plugin;
    GArray *sizes, *threads; // of double, rising
    Side sides[2];           // by GX_CPU and GX_GPU
    GArray *modes;           // of Mode
    int gpu_ordinal;
    Method method;
    double precision; // as a fraction; or zero
    bool refines;
    GPtrArray *only; // patterns; empty takes every case
    PlotStyle plot;

    const Description *workload;   // while binding
    GPtrArray *params[MAX_PARAMS]; // each one's values, as text
    GArray *blocks, *grids;        // of Extent
    Expr *where;
    Baseline baseline;
    const char *param_names[MAX_PARAMS + 1];

    Declared declared;
    GArray *size_formulas;   // of Formula: sizes that depend on a file's length
    GPtrArray *own_variants; // of OwnVariant, the CPU's first
    GPtrArray *expressions;  // of Expr, for the formulas
};

// `overrides` are KEY=VALUE texts, ended by NULL.
// Its mistakes stay in `problems`, so that spec_bind can add the rest to them.
Spec *spec_load(const char *path, const char *const *overrides, uint32_t usable_cores);
// Fills in `workload`, if it is the spec that describes it. It needs `has_sections`.
bool spec_bind(Spec *spec, Description *workload, GError **error);
void spec_free(Spec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spec, spec_free)

// Reads only the plot section, so the rest need not be valid. A NULL path gives the defaults.
bool spec_load_plot(const char *path, const char *const *overrides, PlotStyle *style,
                    GError **error);

// Of a path that is relative to the spec.
const char *spec_absolute_path(const Spec *spec, const char *path);

// The YAML that repeats the experiment. The caller frees it.
char *spec_write(const Spec *spec);

// A line for each key, with its default and meaning. The caller frees it.
char *spec_help(void);

#endif
