// GitHub's Markdown, for a pull request.
#include <string.h>

#include "base/text.h"
#include "present/report/page.h"

// Whether the character at `at` could start markup, a list, a formula or a link.
static bool is_markup(const char *text, const char *at)
{
    if (*at == '.' || *at == ')')
        return (at > text && at == text + strspn(text, "0123456789") && (at[1] == ' ' || !at[1])) ||
               (at - text >= 3 && g_ascii_strncasecmp(at - 3, "www.", 4) == 0);
    return strchr("\\`*_[]<>&|~#$@", *at) || (at == text && strchr("-+=", *at)) ||
           g_str_has_prefix(at, "://");
}

static const char *escaped(const char *text)
{
    g_autoptr(GString) safe = g_string_new("");
    text += strspn(text, " ");
    for (const char *at = text; *at; at++) {
        if (is_markup(text, at))
            g_string_append_c(safe, '\\');
        g_string_append_c(safe, *at);
    }
    return text_keep(safe->str);
}

static void append_finding(GString *out, const Block *block)
{
    g_string_append(out, "- ");
    if (*block->text)
        g_string_append_printf(out, "**%s**: ", escaped(block->text));
    for (guint i = 0; i < block->items->len; i++)
        g_string_append_printf(out, "%s%s\n", i > 0 ? "  - " : "", escaped(block->items->pdata[i]));
}

static void append_terms(GString *out, const Block *block)
{
    for (guint i = 0; i < block->items->len; i += 2)
        g_string_append_printf(out, "> - *%s*: %s\n", escaped(block->items->pdata[i]),
                               escaped(block->items->pdata[i + 1]));
}

static void append_table(GString *out, const Block *block)
{
    if (block->is_folded) {
        g_autofree char *summary = g_markup_escape_text(block->text, -1);
        g_string_append_printf(out, "<details><summary>%s</summary>\n\n", summary);
    }
    for (guint i = 0; i < block->items->len; i++) {
        g_string_append_printf(out, "| %s %s", escaped(block->items->pdata[i]),
                               (i + 1) % block->columns == 0 ? "|\n" : "");
        for (guint column = 0; i + 1 == block->columns && column <= block->columns; column++)
            g_string_append(out, column < block->columns ? "|---" : "|\n");
    }
    g_string_append(out, block->is_folded ? "\n</details>\n" : "");
}

static void append_code(GString *out, const char *code)
{
    g_autoptr(GString) fence = g_string_new("```");
    while (strstr(code, fence->str))
        g_string_append_c(fence, '`');
    g_string_append_printf(out, "%syaml\n%s%s%s\n", fence->str, code,
                           g_str_has_suffix(code, "\n") ? "" : "\n", fence->str);
}

static void append_block(GString *out, const Block *block)
{
    static const char *const prefixes[] = {[BLOCK_SECTION] = "## ",
                                           [BLOCK_HEADING] = "### ",
                                           [BLOCK_PARAGRAPH] = "",
                                           [BLOCK_LEAD] = "",
                                           [BLOCK_WARNING] = "- "};
    const Picture *picture = block->picture;
    if (block->kind == BLOCK_FINDING)
        append_finding(out, block);
    else if (block->kind == BLOCK_TERMS)
        append_terms(out, block);
    else if (block->kind == BLOCK_TABLE)
        append_table(out, block);
    else if (block->kind == BLOCK_CODE)
        append_code(out, block->text);
    else if (block->kind == BLOCK_PICTURE)
        g_string_append_printf(out, "%s[%s](%s.%s)\n", picture->format == FORMAT_PDF ? "" : "!",
                               escaped(block->text), picture->name, format_names[picture->format]);
    else
        g_string_append_printf(out, "%s%s\n", prefixes[block->kind], escaped(block->text));
}

char *page_as_markdown(const Page *page)
{
    GString *out = g_string_new("");
    g_string_printf(out, "# %s\n", escaped(page->title));
    BlockKind before = BLOCK_SECTION;
    for (guint i = 0; i < page->blocks->len; i++) {
        const Block *block = page->blocks->pdata[i];
        bool continues_list =
            block->kind == before && (before == BLOCK_FINDING || before == BLOCK_WARNING);
        g_string_append(out, continues_list ? "" : "\n");
        append_block(out, block);
        before = block->kind;
    }
    return g_string_free(out, FALSE);
}
