"""Pretrained models, from the Hugging Face Hub or from a folder that the user names."""

import os
from dataclasses import dataclass
from pathlib import Path

from claimdesk.errors import ModelError

_NEEDED = ("config.json", "tokenizer.json", "model.safetensors")
_OPTIONAL = ("tokenizer_config.json", "special_tokens_map.json")


@dataclass(frozen=True)
class Pretrained:
    """A model's name on the Hub, and the variable that points at another copy of it."""

    name: str
    setting: str
    pinned: str | None = None
    """The commit on the Hub that our heads were trained on."""

    @property
    def source(self) -> str:
        return os.environ.get(self.setting) or self.name

    @property
    def revision(self) -> str | None:
        """None for a copy that the user names, which has a history of its own."""
        return self.pinned if self.source == self.name else None

    def local_folder(self) -> Path | None:
        """Where the model's files are, if they can be had without a download."""
        folder = Path(self.source).expanduser()
        if not folder.is_dir():
            if self.source.startswith(("/", ".", "~")) or folder.is_absolute():
                raise ModelError(
                    f"{self.setting} names {folder}, which is not a folder. Correct it."
                )
            from huggingface_hub import try_to_load_from_cache

            try:
                config = try_to_load_from_cache(self.source, "config.json", revision=self.revision)
            except ValueError as error:
                raise self._unavailable(error) from error
            if not isinstance(config, str):
                return None
            folder = Path(config).parent
            return folder if all((folder / name).is_file() for name in _NEEDED) else None
        if missing := [name for name in _NEEDED if not (folder / name).is_file()]:
            raise ModelError(f"{folder} lacks {', '.join(missing)}. Copy them from {self.name}.")
        return folder

    def folder(self) -> Path:
        """The model's files, downloaded the first time."""
        if local := self.local_folder():
            return local
        from huggingface_hub import snapshot_download

        try:
            snapshot_download(
                self.source, revision=self.revision, allow_patterns=[*_NEEDED, *_OPTIONAL]
            )
        except Exception as error:  # The client raises its own types and its HTTP library's.
            raise self._unavailable(error) from error
        if local := self.local_folder():
            return local
        raise self._unavailable(FileNotFoundError("some of its files did not arrive"))

    def _unavailable(self, error: BaseException) -> ModelError:
        cause = str(error.__cause__ or error).strip().partition("\n")[0][:160]
        return ModelError(
            f"Could not download the model {self.source} from Hugging Face ({cause}). "
            f"Check the connection and try again, or set {self.setting} to a folder "
            f"with its {', '.join(_NEEDED)}."
        )
