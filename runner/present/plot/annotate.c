#include "present/plot/annotate.h"

#include <math.h>
#include <string.h>

#include "base/statistics.h"
#include "base/text.h"
#include "base/units.h"
#include "present/gnuplot.h"
#include "present/plot/ceiling_lines.h"

#define MARKER_EMS 0.7    // from a pennant's marker to its text
#define CLEARANCE_EMS 0.3 // under the lowest lane, for a tick label at the top of the frame

enum { PLACES_TRIED = 12 };

static double across(const Frame *frame, double x)
{
    return frame->box.left + frame->box.width * scale_share(frame->x, x);
}

static double down(const Frame *frame, double y)
{
    return frame->box.top + frame->box.height * (1 - scale_share(frame->y, y));
}

// A label that flies from a pole at its crossing, in one of the lanes above the frame.
typedef struct {
    Interval size;
    Look look;
    const char *text;
    double pole, left, right; // the label's ends take in its marker
    bool flies_left;
    bool reaches; // or else its pole stops at the frame
    guint lane;
} Pennant;

static const char *crossing_text(const Crossing *crossing)
{
    Interval size = crossing->size;
    return text_format("%s%s (%s–%s)", crossing->verdict == LOSES_FROM ? "loses from " : "",
                       label_about(size.value).text, label_about(size.lo).text,
                       label_about(size.hi).text);
}

static GArray *pennants_of(const Chart *chart, const Panel *panel)
{
    GArray *pennants = g_array_new(FALSE, FALSE, sizeof(Pennant));
    bool has_crossings = chart->kind == PLOT_SPEEDUP && chart->subject->layout == AGAINST_SIZE;
    for (guint i = 0; has_crossings && i < panel->strands->len; i++) {
        const Series *series = &((const Strand *)panel->strands->pdata[i])->series;
        for (guint j = 0; j < series->curve->crossings->len; j++) {
            const Crossing *crossing = curve_crossing(series->curve, j);
            if (verdict_is_crossing(crossing->verdict))
                g_array_append_vals(
                    pennants, &(Pennant){crossing->size, series->look, crossing_text(crossing)}, 1);
        }
    }
    return pennants;
}

guint crossovers_count(const Chart *chart, const Panel *panel)
{
    g_autoptr(GArray) pennants = pennants_of(chart, panel);
    return pennants->len;
}

// A label that would leave the panel is moved back in, away from its pole.
static void hoist(const Sheet *sheet, const Frame *frame, Pennant *pennant, bool flies_left)
{
    double marker = MARKER_EMS * sheet->em;
    double length = text_width_pt(pennant->text, sheet_font(sheet, FACE_SMALL)) + 1.5 * marker;
    double first = fmax(sheet->edge, frame->box.left - 3 * sheet->em);
    double last = frame->box.left + frame->box.width + 0.8 * sheet->em;
    double left = flies_left ? pennant->pole + marker / 2 - length : pennant->pole - marker / 2;
    pennant->flies_left = flies_left;
    pennant->left = fmax(first, fmin(left, last - length));
    pennant->right = pennant->left + length;
    pennant->reaches = pennant->left == left;
    pennant->lane = 0;
}

// The first `split` of the pennants, which rise in size, fly left, and the others right. Each goes
// over those that it would touch. Gives a cost, which is least for few lanes and unbroken poles.
static guint arrange(const Sheet *sheet, const Frame *frame, Pennant *pennants, guint count,
                     guint split)
{
    const Pennant *placed[MAX_CROSSOVER_LABELS];
    double gap = sheet->em / 2;
    guint lanes = 0;
    guint broken = 0;
    for (guint turn = 0; turn < count; turn++) {
        Pennant *pennant = &pennants[turn < split ? turn : count - 1 - (turn - split)];
        hoist(sheet, frame, pennant, turn < split);
        for (guint i = 0; i < turn; i++) {
            if (pennant->left < placed[i]->right + gap && placed[i]->left < pennant->right + gap)
                pennant->lane = MAX(pennant->lane, placed[i]->lane + 1);
            pennant->reaches &= pennant->pole < placed[i]->left || pennant->pole > placed[i]->right;
        }
        placed[turn] = pennant;
        lanes = MAX(lanes, pennant->lane + 1);
        broken += !pennant->reaches;
    }
    return MAX_CROSSOVER_LABELS * broken + lanes;
}

static int compare_pennants(const void *a, const void *b)
{
    return compare_doubles(&((const Pennant *)a)->pole, &((const Pennant *)b)->pole);
}

// Those in the frame. The first MAX_CROSSOVER_LABELS have places.
static GArray *pennants_placed(const Sheet *sheet, const Chart *chart, const Panel *panel,
                               const Frame *frame)
{
    g_autoptr(GArray) all = pennants_of(chart, panel);
    GArray *pennants = g_array_new(FALSE, FALSE, sizeof(Pennant));
    for (guint i = 0; i < all->len; i++) {
        Pennant *pennant = &g_array_index(all, Pennant, i);
        pennant->pole = across(frame, pennant->size.value);
        if (pennant->size.value >= frame->x->low && pennant->size.value <= frame->x->high)
            g_array_append_vals(pennants, pennant, 1);
    }
    g_array_sort(pennants, compare_pennants);
    guint count = MIN(pennants->len, MAX_CROSSOVER_LABELS);
    guint best = 0;
    for (guint split = 0, least = G_MAXUINT; split <= count; split++) {
        guint cost = arrange(sheet, frame, (Pennant *)pennants->data, count, split);
        best = cost < least ? split : best;
        least = MIN(least, cost);
    }
    arrange(sheet, frame, (Pennant *)pennants->data, count, best);
    return pennants;
}

double crossovers_height(const Sheet *sheet, const Chart *chart, const Panel *panel,
                         const Frame *frame)
{
    g_autoptr(GArray) pennants = pennants_placed(sheet, chart, panel, frame);
    guint lanes = 0;
    for (guint i = 0; i < pennants->len; i++)
        lanes = MAX(lanes, g_array_index(pennants, Pennant, i).lane + 1);
    return lanes ? CLEARANCE_EMS * sheet->em + lanes * font_line_pt(sheet_font(sheet, FACE_SMALL))
                 : 0;
}

static void draw_interval(Sheet *sheet, const Frame *frame, const Pennant *pennant)
{
    double ends[] = {fmax(pennant->size.lo, frame->x->low), fmin(pennant->size.hi, frame->x->high)};
    double level = down(frame, 1);
    sheet_command(sheet,
                  "set arrow from first %.9g, 1 to first %.9g, 1 nohead front linecolor rgb '%s' "
                  "linewidth 2",
                  ends[0], ends[1], pennant->look.colour);
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        if (ends[i] == (i ? pennant->size.hi : pennant->size.lo))
            sheet_command(sheet,
                          "set arrow from first %.9g, screen y(%.2f) to first %.9g, screen y(%.2f) "
                          "nohead front linecolor rgb '%s' linewidth 0.8",
                          ends[i], level - 0.35 * sheet->em, ends[i], level + 0.35 * sheet->em,
                          pennant->look.colour);
}

static void draw_pennant(Sheet *sheet, const Frame *frame, const Pennant *pennant)
{
    double marker = MARKER_EMS * sheet->em;
    double middle = frame->box.top - CLEARANCE_EMS * sheet->em -
                    (pennant->lane + 0.5) * font_line_pt(sheet_font(sheet, FACE_SMALL));
    double at = pennant->flies_left ? pennant->right - marker / 2 : pennant->left + marker / 2;
    double foot = CLAMP(down(frame, 1), frame->box.top, frame->box.top + frame->box.height);
    sheet_command(sheet,
                  "set arrow from first %.9g, screen y(%.2f) to first %.9g, screen y(%.2f) nohead "
                  "back linecolor rgb '%s' linewidth 0.5",
                  pennant->size.value, foot, pennant->size.value,
                  pennant->reaches ? middle : frame->box.top, pennant->look.colour);
    sheet_marker(sheet, at, middle, pennant->look);
    sheet_text(sheet, pennant->flies_left ? at - marker : at + marker, middle, pennant->text,
               (Pen){FACE_SMALL, pennant->flies_left ? ALIGN_RIGHT : ALIGN_LEFT, NULL});
}

void crossovers_draw(Sheet *sheet, const Chart *chart, const Panel *panel, const Frame *frame)
{
    g_autoptr(GArray) pennants = pennants_placed(sheet, chart, panel, frame);
    for (guint i = 0; i < pennants->len; i++) {
        const Pennant *pennant = &g_array_index(pennants, Pennant, i);
        if (frame->y->low <= 1 && frame->y->high >= 1)
            draw_interval(sheet, frame, pennant);
        if (i < MAX_CROSSOVER_LABELS)
            draw_pennant(sheet, frame, pennant);
    }
}

static bool boxes_meet(Box a, Box b)
{
    return a.left < b.left + b.width && b.left < a.left + a.width && a.top < b.top + b.height &&
           b.top < a.top + a.height;
}

static bool strand_meets(const Strand *strand, const Frame *frame, Box box, double clearance)
{
    for (guint i = 0; i < strand->dots->len; i++) {
        const Dot *from = strand_dot(strand, i > 0 ? i - 1 : 0);
        const Dot *to = strand_dot(strand, i);
        double x0 = across(frame, from->x);
        double x1 = across(frame, to->x);
        double left = fmax(x0, box.left - clearance);
        double right = fmin(x1, box.left + box.width + clearance);
        if (left > right || isnan(from->y.value + to->y.value))
            continue;
        double y0 = down(frame, from->y.value);
        double slope = x1 > x0 ? (down(frame, to->y.value) - y0) / (x1 - x0) : 0;
        double ends[] = {y0 + slope * (left - x0), y0 + slope * (right - x0)};
        if (fmin(ends[0], ends[1]) < box.top + box.height + clearance &&
            fmax(ends[0], ends[1]) > box.top - clearance)
            return true;
    }
    return false;
}

// `taken` are the Boxes of the ceilings' lines and of the labels so far.
static double clash(const Sheet *sheet, const Panel *panel, const Frame *frame, const GArray *taken,
                    Box box)
{
    double cost = box.top + box.height > frame->box.top + frame->box.height ? 100 : 0;
    for (guint i = 0; i < taken->len; i++) {
        Box other = g_array_index(taken, Box, i);
        cost += boxes_meet(box, other) ? (other.height > 0 ? 100 : 3) : 0;
    }
    for (guint i = 0; i < panel->strands->len; i++)
        cost += 2 * strand_meets(panel->strands->pdata[i], frame, box, 0.25 * sheet->em);
    return cost;
}

// The clearest place along the line, above it or else below, and as far left as may be.
static Box place_label(const Sheet *sheet, const Panel *panel, const Frame *frame,
                       const GArray *taken, Box line, const char *text)
{
    Font font = sheet_font(sheet, FACE_SMALL);
    double width = text_width_pt(text, font);
    double height = 0.85 * font_line_pt(font);
    double play = fmax(0, line.width - width - 0.6 * sheet->em);
    Box best = {0};
    double least = INFINITY;
    for (int i = 0; i < 2 * PLACES_TRIED && least > 0; i++) {
        int step = i / 2;
        Box box = {line.left + 0.4 * sheet->em + play * step / (PLACES_TRIED - 1),
                   i % 2 ? line.top + 0.6 : line.top - 0.6 - height, width, height};
        double cost = clash(sheet, panel, frame, taken, box);
        best = cost < least ? box : best;
        least = fmin(least, cost);
    }
    return best;
}

void ceilings_draw(Sheet *sheet, const Chart *chart, const Panel *panel, const Frame *frame)
{
    g_autoptr(GArray) levels = throughput_levels(chart, panel);
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(Box));
    for (guint i = 0; i < levels->len; i++) {
        double top = down(frame, g_array_index(levels, Level, i).per_s);
        g_array_append_vals(taken, &(Box){frame->box.left, top, frame->box.width, 0}, 1);
    }
    for (guint i = 0; i < levels->len; i++) {
        const Level *level = &g_array_index(levels, Level, i);
        if (level->per_s < frame->y->low || level->per_s > frame->y->high)
            continue;
        Box box =
            place_label(sheet, panel, frame, taken, g_array_index(taken, Box, i), level->name);
        const char *text = level->name;
        if (clash(sheet, panel, frame, taken, box) > 0) { // the caption has the rest of its name
            text = text_format("%.*s", (int)strcspn(text, " "), text);
            box = place_label(sheet, panel, frame, taken, g_array_index(taken, Box, i), text);
        }
        g_array_append_val(taken, box);
        sheet_command(sheet,
                      "set arrow from graph 0, first %.9g to graph 1, first %.9g nohead back "
                      "linecolor rgb '%s' linewidth 0.6",
                      level->per_s, level->per_s, level->colour);
        sheet_text(sheet, box.left, box.top + box.height / 2, text,
                   (Pen){FACE_SMALL, ALIGN_LEFT, gnuplot_quote(level->colour)});
    }
}
