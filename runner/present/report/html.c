// One file that needs no network and no script.
#include <string.h>

#include "present/report/page.h"

#define PICTURE_PX_PER_PT 1.7 // a page is read from further away than paper

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<style>\n"
    "body { font: 16px/1.45 system-ui, sans-serif; color: #1a1a1a; background: #fff;\n"
    "  max-width: 70rem; margin: 0 auto; padding: 1rem 1rem 3rem; overflow-wrap: anywhere }\n"
    "h1 { font-size: 1.7rem; line-height: 1.2 }\n"
    "h2 { font-size: 1.3rem; margin-top: 2.2rem; border-bottom: 1px solid #ccc }\n"
    "h3 { font-size: 1rem; margin: 1.4rem 0 .5rem }\n"
    "dl { display: grid; grid-template-columns: 14rem 1fr; gap: 0 1rem; margin: .4rem 0 }\n"
    "dt { color: #005a8d; font-weight: 600 }\n"
    "dd { grid-column: 2; margin: 0 }\n"
    "dd + dd { color: #555; font-size: .92rem }\n"
    ".lead { font-size: 1.2rem }\n"
    ".terms { list-style: none; color: #444; font-size: .88rem; border-left: 3px solid #c9dcea;\n"
    "  padding-left: .8rem }\n"
    "dfn { font-style: normal; font-weight: 600 }\n"
    ".warning { background: #fdf3e7; border-left: 4px solid #d55e00; padding: .4rem .8rem;\n"
    "  margin: .5rem 0 }\n"
    ".wide, pre { overflow-x: auto }\n"
    "img { display: block; max-width: 100%; min-width: min(var(--least), 36rem); height: auto }\n"
    "table { border-collapse: collapse; font-size: .88rem; font-variant-numeric: tabular-nums }\n"
    "th, td { text-align: left; padding: .2rem 1rem .2rem 0; white-space: nowrap;\n"
    "  border-bottom: 1px solid #e4e4e4 }\n"
    "th { border-bottom-color: #888 }\n"
    "a { color: #005a8d }\n"
    "summary { cursor: pointer; color: #005a8d }\n"
    "pre { background: #f5f5f5; padding: .8rem; font-size: .88rem }\n"
    "@media (max-width: 44rem) { dl { display: block } dd { margin-left: 1rem } }\n"
    "</style>\n";

// Escapes each argument.
G_GNUC_PRINTF(2, 3) static void append(GString *html, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(html, text);
}

static void append_finding(GString *html, const Block *block)
{
    append(html, "<dl><dt>%s</dt>", block->text);
    for (guint i = 0; i < block->items->len; i++)
        append(html, "<dd>%s</dd>", (const char *)block->items->pdata[i]);
    g_string_append(html, "</dl>\n");
}

static void append_terms(GString *html, const Block *block)
{
    g_string_append(html, "<ul class=\"terms\">\n");
    for (guint i = 0; i < block->items->len; i += 2)
        append(html, "<li><dfn>%s</dfn>: %s</li>\n", (const char *)block->items->pdata[i],
               (const char *)block->items->pdata[i + 1]);
    g_string_append(html, "</ul>\n");
}

static void append_item(GString *html, const Block *block, guint place)
{
    const char *link = g_hash_table_lookup(block->links, GUINT_TO_POINTER(place));
    if (link)
        append(html, "<a href=\"%s\">%s</a>", link, (const char *)block->items->pdata[place]);
    else
        append(html, "%s", (const char *)block->items->pdata[place]);
}

static void append_table(GString *html, const Block *block)
{
    if (block->is_folded)
        append(html, "<details><summary>%s</summary>\n", block->text);
    g_string_append(html, "<div class=\"wide\"><table>\n");
    for (guint first = 0; first < block->items->len; first += block->columns) {
        const char *tag = first == 0 ? "th" : "td";
        g_string_append(html, "<tr>");
        for (guint i = first; i < first + block->columns; i++) {
            append(html, "<%s>", tag);
            append_item(html, block, i);
            append(html, "</%s>", tag);
        }
        g_string_append(html, "</tr>\n");
    }
    g_string_append(html, block->is_folded ? "</table></div></details>\n" : "</table></div>\n");
}

// As an image, an SVG keeps its ids to itself and can run nothing. On a narrow screen it scrolls
// rather than shrink until it cannot be read.
static void append_picture(GString *html, const Block *block)
{
    const Picture *picture = block->picture;
    g_autofree char *data = g_base64_encode((const guchar *)picture->svg, strlen(picture->svg));
    append(html, "<div class=\"wide\"><img alt=\"%s\" width=\"%.0f\" style=\"--least: %.0fpx\" ",
           block->text, PICTURE_PX_PER_PT * picture->width_pt, 1.1 * picture->width_pt);
    g_string_append_printf(html, "src=\"data:image/svg+xml;base64,%s\"></div>\n", data);
}

static void append_block(GString *html, const Block *block)
{
    static const char *const tags[][2] = {[BLOCK_SECTION] = {"<h2>", "</h2>\n"},
                                          [BLOCK_HEADING] = {"<h3>", "</h3>\n"},
                                          [BLOCK_PARAGRAPH] = {"<p>", "</p>\n"},
                                          [BLOCK_LEAD] = {"<p class=\"lead\">", "</p>\n"},
                                          [BLOCK_WARNING] = {"<p class=\"warning\">", "</p>\n"},
                                          [BLOCK_CODE] = {"<pre>", "</pre>\n"}};
    if (block->kind == BLOCK_FINDING) {
        append_finding(html, block);
    } else if (block->kind == BLOCK_TERMS) {
        append_terms(html, block);
    } else if (block->kind == BLOCK_TABLE) {
        append_table(html, block);
    } else if (block->kind == BLOCK_PICTURE) {
        append_picture(html, block);
    } else {
        g_string_append(html, tags[block->kind][0]);
        append(html, "%s", block->text);
        for (guint i = 0; i < block->items->len; i++)
            append_item(g_string_append_c(html, ' '), block, i);
        g_string_append(html, tags[block->kind][1]);
    }
}

char *page_as_html(const Page *page)
{
    GString *html = g_string_new(head);
    append(html, "<title>%s</title>\n<h1>%s</h1>\n", page->title, page->title);
    for (guint i = 0; i < page->blocks->len; i++)
        append_block(html, page->blocks->pdata[i]);
    g_string_append(html, "</html>\n");
    return g_string_free(html, FALSE);
}
