// A report as blocks of plain text, which html.c and markdown.c each escape and lay out.
#ifndef PRESENT_REPORT_PAGE_H
#define PRESENT_REPORT_PAGE_H

#include "present/plot/plots.h"

typedef enum {
    BLOCK_SECTION,
    BLOCK_HEADING,
    BLOCK_PARAGRAPH,
    BLOCK_LEAD,    // the sentence that a page opens with
    BLOCK_TERMS,   // the items are a term and its meaning, in turn
    BLOCK_FINDING, // `text` is its label, and the items are a statement and then its evidence
    BLOCK_WARNING,
    BLOCK_TABLE, // the items are its cells, row by row, from the header
    BLOCK_PICTURE,
    BLOCK_CODE,
} BlockKind;

typedef struct {
    BlockKind kind;
    const char *text;
    GPtrArray *items;
    GHashTable *links; // in HTML, where an item leads, by its place; a paragraph's items follow it
    guint columns;
    bool is_folded; // a table that opens when `text` is clicked
    const Picture *picture;
} Block;

typedef struct {
    const char *title;
    GPtrArray *blocks;
} Page;

Page page_begin(const char *title);
void page_clear(Page *page);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_clear)

Block *page_add(Page *page, BlockKind kind, const char *text);
void block_add(Block *block, const char *item); // NULL is empty
void block_add_link(Block *block, const char *item, const char *path);

// `header` is ended by NULL.
Block *page_add_table(Page *page, const char *const *header);

// All but the warnings from a GArray of Line; or only them, which gives their number.
void page_add_lines(Page *page, const GArray *lines);
guint page_add_warnings(Page *page, const GArray *lines, const char *prefix);

// `pictures` is a GArray of Picture that outlives the page, or NULL. The first is the main one.
void page_add_main_picture(Page *page, const GArray *pictures);
void page_add_other_pictures(Page *page, const GArray *pictures); // as a section
void page_add_figures(Page *page, const GArray *pictures);

// The caller frees the text.
char *page_as_html(const Page *page);
char *page_as_markdown(const Page *page);

// Writes report.html and report.md.
bool page_write(const Page *page, const char *folder, GError **error);

#endif
