"""A model from the Hugging Face Hub, through that hub's own client and cache."""

from contextlib import suppress
from pathlib import Path

from huggingface_hub import snapshot_download
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, LocalEntryNotFoundError
from huggingface_hub.utils import disable_progress_bars, logging

from dacli.core.errors import DacliError, InputError
from dacli.core.progress import progress
from dacli.features.embedding.model_folder import DESCRIPTIONS, WEIGHT_PATTERNS, ModelFolder

_REFUSALS = (401, 403, 404)


def downloaded(name: str, revision: str | None = None) -> ModelFolder:
    """Return the copy on this machine. Only if it is not complete is the hub asked."""
    logging.set_verbosity_error()
    disable_progress_bars()

    def snapshot(*patterns: str, **options: bool) -> ModelFolder:
        path = snapshot_download(name, revision=revision, allow_patterns=list(patterns), **options)
        return ModelFolder(Path(path), name)

    with suppress(LocalEntryNotFoundError, HFValidationError, InputError):
        folder = snapshot(*DESCRIPTIONS, *WEIGHT_PATTERNS, local_files_only=True)
        folder.files()
        return folder
    try:
        with progress(f"Downloading {name}"):
            # A model that takes no pictures is refused before its weights are fetched. Unless
            # forced, the client would answer a failure with the part that it has.
            snapshot(*DESCRIPTIONS, force_download=True).library()
            return snapshot(*DESCRIPTIONS, *WEIGHT_PATTERNS)
    except InputError:
        raise
    except Exception as error:
        # Besides the client's own errors, those of its HTTP library come through.
        raise _explained(name, error) from error


def _explained(name: str, error: Exception) -> Exception:
    if isinstance(error, HFValidationError) or any(
        isinstance(each, HfHubHTTPError) and each.response.status_code in _REFUSALS
        for each in (error, error.__cause__)
    ):
        return InputError(
            f"{name} is no folder here, and the Hugging Face Hub gives no model of that name; "
            "check its spelling, or run `hf auth login` if it is private or gated"
        )
    if isinstance(error, OSError) and error.filename:
        return error
    return DacliError(
        f"{name} is not on this machine, and the Hugging Face Hub cannot be reached; check the "
        f"network and HF_HUB_OFFLINE, or run `hf download {name} --local-dir FOLDER` elsewhere "
        "and give that folder as the model"
    )
