"""Web pages, made from Jinja templates that escape every value. A page loads nothing."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from fistful.sim.util.words import printable


def render_page(package: str, template: str, *, scripted: bool = False, **values: object) -> str:
    """The template gets its package's `page.css` as `style`, `page.js` as `script`, and a `policy`.

    The policy lets the browser use those two and nothing else.
    """
    from jinja2 import Environment, PackageLoader, StrictUndefined  # too slow to import for every command

    names = {"style": "page.css"} | ({"script": "page.js"} if scripted else {})
    assets = {kind: files(package).joinpath(name).read_text("utf-8") for kind, name in names.items()}
    digests = {kind: b64encode(sha256(text.encode()).digest()).decode() for kind, text in assets.items()}
    policy = "default-src 'none'" + "".join(f"; {kind}-src 'sha256-{each}'" for kind, each in digests.items())
    jinja = Environment(
        loader=PackageLoader(package, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    jinja.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return printable(jinja.get_template(template).render(policy=policy, **assets, **values))
