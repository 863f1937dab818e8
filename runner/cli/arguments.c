#include <stdio.h>

#include "cli/cli.h"
#include "spec/load.h"

// All our output is UTF-8; GLib would convert its help to the C locale's ASCII.
static void print_as_it_is(const char *text)
{
    fputs(text, stdout);
}

GStrv parse_arguments(char **arguments, const Syntax *syntax, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(syntax->usage);
    g_autofree char *keys = syntax->shows_spec_keys ? spec_help() : NULL;
    g_autoptr(GError) cause = NULL;
    GStrv rest = NULL;
    const GOptionEntry remaining[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &rest, NULL, NULL}, {0}};
    g_set_print_handler(print_as_it_is);
    g_option_context_set_summary(context, syntax->summary);
    g_option_context_set_description(context, keys);
    g_option_context_add_main_entries(context, remaining, NULL);
    if (syntax->options)
        g_option_context_add_main_entries(context, syntax->options, NULL);
    g_auto(GStrv) copy = g_strdupv(arguments);
    if (!g_option_context_parse_strv(context, &copy, &cause))
        (void)FAIL(error, EXIT_BAD_INPUT, "%s; see %s --help", cause->message, g_get_prgname());
    else if (!rest && syntax->needs)
        (void)FAIL(error, EXIT_BAD_INPUT, "name %s; see %s --help", syntax->needs, g_get_prgname());
    else
        return rest ? rest : g_new0(char *, 1);
    return NULL;
}
