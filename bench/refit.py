"""Fits the area model's coefficients to Yosys, and rewrites gen/cost/coefficients.toml. Run it as `make refit`."""

import re
from typing import Any

import samples
from common import ROOT, report

COEFFICIENTS = ROOT / "gen" / "cost" / "coefficients.toml"
RESOURCES = ["lut", "ff"]
# Draws each coefficient towards 1, the count by structure, so that a part which few designs show stays plausible.
# Doubling a coefficient costs as much as an error of this share in one design.
PULL = 0.1
LEAST = 0.05
ROUNDS = 2000


def present_coefficients() -> dict[str, dict[str, float]]:
    lines = re.findall(r'^"(.+)" = \{ lut = (\S+), ff = (\S+) \}$', COEFFICIENTS.read_text(), re.MULTILINE)
    return {name: {"lut": float(lut), "ff": float(ff)} for name, lut, ff in lines}


def shares(synthesis: Any, resource: str, present: dict[str, dict[str, float]]) -> dict[str, float]:
    """Each part's unscaled count, as a share of what Yosys counted for the whole design."""
    return {
        part["name"]: part[resource] / present.get(part["name"], {}).get(resource, 1.0) / synthesis[resource]
        for part in synthesis["estimate"]["parts"]
    }


def fit(designs: list[dict[str, float]]) -> tuple[dict[str, float], list[float]]:
    """Least squares on the relative errors, one coefficient at a time. Gives the coefficients and the errors."""
    scale = {name: 1.0 for design in designs for name in design}
    errors = [sum(design.values()) - 1 for design in designs]
    columns = {name: [design.get(name, 0.0) for design in designs] for name in scale}
    for _ in range(ROUNDS):
        for name, column in columns.items():
            slope = sum(share * error for share, error in zip(column, errors, strict=True))
            slope += PULL**2 * (scale[name] - 1)
            step = max(-slope / (sum(share**2 for share in column) + PULL**2), LEAST - scale[name])
            scale[name] += step
            errors = [error + step * share for share, error in zip(column, errors, strict=True)]
    return scale, errors


def main() -> None:
    present = present_coefficients()
    syntheses = []
    for design in samples.for_fitting():
        print(" ".join(design), flush=True)
        syntheses.append(found := report("synth", *design))
        for resource in ["bram36", "dsp"]:
            if found[resource] != found["estimate"][resource]:
                counts = f"Yosys has {found[resource]} and the model {found['estimate'][resource]}"
                print(f"  {resource} is counted, not fitted, so mend the kernel's cost: {counts}")
    scales = {}
    for resource in RESOURCES:
        scales[resource], errors = fit([shares(synthesis, resource, present) for synthesis in syntheses])
        print(f"{resource}: the worst error left among these designs is {max(map(abs, errors)):.1%}")
    heading = COEFFICIENTS.read_text().splitlines()[0]
    lines = [
        f'"{name}" = {{ lut = {scales["lut"][name]:.3f}, ff = {scales["ff"][name]:.3f} }}'
        for name in sorted(scales["lut"], key=str.lower)
    ]
    COEFFICIENTS.write_text("\n".join([heading, *lines, ""]))
    print(f"wrote {COEFFICIENTS.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
