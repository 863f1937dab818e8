"""The settings of this process that change a framework's results."""

import sys


def settings_lines() -> list[str]:
    """Statements that repeat those that are not the defaults."""
    lines = []
    if torch := sys.modules.get("torch"):
        try:
            precision, convolutions = (
                torch.get_float32_matmul_precision(),
                torch.backends.cudnn.allow_tf32,
            )
        except RuntimeError:  # the newer settings have been used, which the older getters refuse
            precision = "high" if torch.backends.cuda.matmul.fp32_precision == "tf32" else "highest"
            convolutions = torch.backends.cudnn.conv.fp32_precision == "tf32"
        changed = {
            f"set_float32_matmul_precision({precision!r})": precision != "highest",
            "backends.cudnn.allow_tf32 = False": not convolutions,
            "backends.cudnn.benchmark = True": torch.backends.cudnn.benchmark,
            "use_deterministic_algorithms(True)": torch.are_deterministic_algorithms_enabled(),
            f"set_default_dtype({torch.get_default_dtype()})": torch.get_default_dtype()
            != torch.float32,
            "set_grad_enabled(False)": not torch.is_grad_enabled(),
        }
        lines += [f"torch.{line}" for line, holds in changed.items() if holds]
    if jax := sys.modules.get("jax"):
        for name in ("jax_enable_x64", "jax_default_matmul_precision"):
            if value := getattr(jax.config, name):
                lines.append(f"jax.config.update({name!r}, {value!r})")
    return [
        f"import {name}" for name in dict.fromkeys(line.partition(".")[0] for line in lines)
    ] + lines
