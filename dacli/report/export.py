"""What `export` says of the file that it wrote."""

from dacli.core.errors import listing
from dacli.pipeline.features import describe_features
from dacli.pipeline.model_file import Exported
from dacli.report.result import Result, records_table


def export_result(done: Exported) -> Result:
    run, labeller, network = done.model.run, done.model.labeller, done.model.network
    record = {
        "file": str(done.path),
        "bytes": done.size,
        "run": run["name"],
        "method": run["settings"]["method"],
        "features": describe_features(labeller.features),
        "holds_samples": done.holds_samples,
        "agreement": labeller.agreement,
    }
    lines = [
        f"Wrote the run {run['name']} ({listing(run['source'])} to {run['target']}, features: "
        f"{record['features']}) to {done.path}, {done.size / 1000:,.0f} kB."
    ]
    if done.holds_samples:
        lines.append("The file holds the features of some samples; share it as you would the data.")
    if network:
        revision = f" at revision {network['revision']}" if network["revision"] else ""
        lines.append(f"Predicting also needs the network {network['name']}{revision}.")
    whole = record | {"labels": list(labeller.classes), "network": network}
    return Result(whole, [lines], records_table(list(record), [record]))
