"""Just enough of the Hub's protocol, in memory, to upload a repository and download it again."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote, urlsplit

_REPOSITORY = r"(?:/api)?(?:/models|/datasets)?/([^/]+/[^/]+?)(?:\.git)?(?:/(.*))?"


def stand_in_hub(repositories, created):
    """A request handler that keeps each repository's files in `repositories`, and requests for one in `created`."""
    large_files, private = {}, set()

    class Handler(BaseHTTPRequestHandler):
        def reply(self, value, status=200, headers=()):
            body = value if isinstance(value, bytes) else json.dumps(value).encode()
            self.send_response(status)
            for name, text in {"Content-Length": len(body), **dict(headers)}.items():
                self.send_header(name, str(text))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

        def body(self):
            return self.rfile.read(int(self.headers["Content-Length"]))

        def target(self):
            name, rest = re.fullmatch(_REPOSITORY, unquote(urlsplit(self.path).path)).groups("")
            files = repositories.get(name, {})
            return name, rest, files, hashlib.sha1(b"".join(files.values())).hexdigest()

        def do_PUT(self):
            large_files[self.path[1:]] = self.body()
            self.reply({})

        def do_POST(self):
            body, root = self.body(), f"http://{self.headers['Host']}"
            if self.path == "/api/validate-yaml":
                return self.reply({})
            if self.path == "/api/repos/create":
                request = json.loads(body)
                created.append(request)
                name = f"{request['organization']}/{request['name']}"
                if name not in repositories and (request.get("private") or request.get("visibility") == "private"):
                    private.add(name)
                repositories.setdefault(name, {})
                return self.reply({"url": f"{root}/{'datasets/' * (request.get('type') == 'dataset')}{name}"})
            name, rest, files, commit = self.target()
            if rest.startswith("preupload"):
                paths = (file["path"] for file in json.loads(body)["files"])
                modes = {path: "lfs" if path.endswith((".safetensors", ".parquet")) else "regular" for path in paths}
                return self.reply(
                    {"files": [{"path": p, "uploadMode": m, "shouldIgnore": False} for p, m in modes.items()]}
                )
            if rest.endswith("batch"):
                objects = json.loads(body)["objects"]
                return self.reply(
                    {"objects": [o | {"actions": {"upload": {"href": f"{root}/{o['oid']}"}}} for o in objects]}
                )
            if rest.startswith("paths-info"):
                return self.reply([])
            for line in map(json.loads, body.splitlines()):
                value = line["value"]
                if line["key"] == "deletedFile":
                    del files[value["path"]]
                elif line["key"] != "header":
                    files[value["path"]] = (
                        large_files[value["oid"]] if "oid" in value else base64.b64decode(value["content"])
                    )
            return self.reply({"commitUrl": f"{root}/{name}/commit/{commit}", "commitOid": commit})

        def do_GET(self):
            name, rest, files, commit = self.target()
            kind, _, path = [*rest.split("/", 2), "", ""][:3]
            if kind == "resolve" and path in files:
                return self.reply(
                    files[path],
                    headers={"ETag": hashlib.sha1(files[path]).hexdigest(), "X-Repo-Commit": commit},
                )
            if name not in repositories:
                return self.reply({}, 404, {"X-Error-Code": "RepoNotFound"})
            if kind in ("", "revision"):
                return self.reply(
                    {
                        "id": name,
                        "private": name in private,
                        "sha": commit,
                        "siblings": [{"rfilename": path} for path in files],
                    }
                )
            inside = [file for file in files if file.startswith(path)]
            if kind == "tree" and (inside or not path):
                entries = [
                    {
                        "type": "file",
                        "path": f,
                        "size": len(files[f]),
                        "oid": hashlib.sha1(files[f]).hexdigest(),
                    }
                    for f in inside
                ]
                folders = {file.split("/")[0] for file in inside if "/" in file and not path}
                return self.reply(
                    entries + [{"type": "directory", "path": folder, "oid": commit} for folder in folders]
                )
            return self.reply({}, 404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit})

        do_HEAD = do_GET

        def log_message(self, *arguments):
            pass

    return Handler
