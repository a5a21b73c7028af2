"""Runs a scene's scripts as downloaded."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from lsq_ui.export.sheets import DATA_FILE

# Appended to a script, to write out its variables at full precision, a table column by column.
EPILOGUES = {
    "r": "for (name in c({names})) if (is.numeric(unlist(get0(name, inherits = FALSE)))) "
    'writeBin(as.double(unlist(get(name))), paste0(name, ".bin"))',
    "python": "for name in set([{names}]) & set(globals()): "
    'np.ravel(globals()[name], "F").astype(float).tofile(name + ".bin")',
}
COMMANDS = {"r": ["Rscript", "--vanilla"], "python": [sys.executable]}


def table(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))]).encode()


def run_both(page, languages, folder, data_file=None, *, results):
    """Each in an empty folder of its own, side by side. Each of the `results` is left there as a file."""

    def run(language, script):
        place = folder / language
        place.mkdir(parents=True)
        epilogue = EPILOGUES[language].format(names=", ".join(f'"{name}"' for name in results))
        (place / "script").write_bytes(script + f"{epilogue}\n".encode())
        if data_file:
            (place / DATA_FILE).write_bytes(data_file)
        environment = os.environ | {"MPLBACKEND": "Agg", "OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": ""}
        command = [*COMMANDS[language], "script"]
        ended = subprocess.run(
            command, cwd=place, env=environment, capture_output=True, text=True, timeout=120
        )
        return place, ended

    with ThreadPoolExecutor() as pool:
        return list(pool.map(run, languages, [page.export(language) for language in languages]))
