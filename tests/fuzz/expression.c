// A text gives an expression that can be evaluated, or a problem; never both.
#include "fuzz.h"
#include "spec/expr.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static const char *const names[] = {"size", "block", "", "len(x)", NULL};
    g_autofree char *text = g_utf8_make_valid((const char *)bytes, (gssize)length);
    const char *problem = NULL;
    Expr *expr = expr_new(text, names, &problem);
    g_assert(!expr != !problem);
    if (expr)
        expr_evaluate(expr, (const double[]){1024, 32, 0, 7});
    expr_free(expr);
    return 0;
}
