#include "runtime/process_choice.h"

#include "base/text.h"

static const Launcher *launcher_for(const Code *code, const OwnVariant *variant)
{
    const OpenRuntime *open = variant ? runtime_of(&code->runtimes, variant) : NULL;
    return open && open->runtime->launcher ? open->runtime->launcher(open->state) : NULL;
}

Process code_process_of(const Code *code, const Case *item)
{
    const OwnVariant *variant = code_variant_of(code, item);
    bool is_isolated = variant ? variant->is_isolated : code->spec->is_plugin;
    return (Process){launcher_for(code, variant), is_isolated ? case_variant_name(item) : NULL};
}

Process code_process_of_reference(const Code *code)
{
    return (Process){launcher_for(code, code->reference), text_keep("the reference")};
}

const Launcher *code_launcher_of_both(const Code *code, const Case *item)
{
    const Launcher *own = code_process_of(code, item).launcher;
    return own ? own : launcher_for(code, code->reference);
}
