import json
from pathlib import Path

from setuptools import setup

here = Path(__file__).parent
package = here / "en_rpee_sm"
meta = json.loads((package / "meta.json").read_text(encoding="utf-8"))
files = (path for path in (package / "pipeline").rglob("[!.]*") if path.is_file())

setup(
    name="en_rpee_sm",
    version=meta["version"],
    description=meta["description"],
    long_description=(here / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license=meta["license"],
    python_requires=">=3.11",
    packages=["en_rpee_sm"],
    package_data={"en_rpee_sm": ["meta.json", *(path.relative_to(package).as_posix() for path in files)]},
    install_requires=meta["requirements"],
    entry_points={"spacy_models": ["en_rpee_sm = en_rpee_sm"]},
)
