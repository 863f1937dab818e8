#include "present/report/pictures.h"

#include <unistd.h>

#include "base/fields.h"
#include "base/files.h"
#include "base/text.h"

#define LIST_FILE "plots.json"
#define TREND_WIDTH_PT 396

// The list holds each SVG that the folder does not keep.
bool pictures_store(const char *folder, const GArray *pictures, unsigned formats, GError **error)
{
    if (!pictures) {
        unlink(text_format("%s/" LIST_FILE, folder));
        return true;
    }
    g_autoptr(json_t) list = json_object();
    for (guint i = 0; i < pictures->len; i++) {
        const Picture *picture = &g_array_index(pictures, Picture, i);
        json_object_set_new(list, picture->name,
                            json_pack("{ss sf ss*}", "format", format_names[picture->format],
                                      "width_pt", picture->width_pt, "svg",
                                      formats & 1U << FORMAT_SVG ? NULL : picture->svg));
    }
    g_autofree char *text = json_dumps(list, JSON_COMPACT);
    return file_replace(folder, LIST_FILE, text, error);
}

GArray *pictures_read(const char *folder)
{
    g_autoptr(json_t) list = json_load_file(text_format("%s/" LIST_FILE, folder), 0, NULL);
    g_autoptr(GArray) pictures = pictures_new();
    bool is_whole = json_is_object(list);
    for (PlotKind kind = 0; is_whole && kind < PLOT_COUNT; kind++) {
        json_t *entry = json_object_get(list, plot_names[kind]);
        Picture picture = {plot_names[kind]};
        const char *format = "";
        const char *svg = NULL;
        if (!entry)
            continue;
        is_whole = json_unpack(entry, "{ss sF s?s}", "format", &format, "width_pt",
                               &picture.width_pt, "svg", &svg) == 0;
        picture.format = (PlotFormat)MAX(name_index(format_names, format), 0);
        picture.svg =
            svg ? g_strdup(svg) : file_read(folder, text_format("%s.svg", picture.name), NULL);
        is_whole &= picture.svg != NULL;
        g_array_append_val(pictures, picture);
    }
    return is_whole ? g_steal_pointer(&pictures) : NULL;
}

GArray *pictures_read_trends(const char *folder)
{
    static const char *const names[] = {"trend-time", "trend-crossover"};
    GArray *pictures = pictures_new();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        Picture picture = {names[i], FORMAT_SVG,
                           file_read(folder, text_format("%s.svg", names[i]), NULL),
                           TREND_WIDTH_PT};
        if (picture.svg)
            g_array_append_val(pictures, picture);
    }
    return pictures;
}
