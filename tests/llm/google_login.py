"""Application default credentials that come from a file and a loopback server, and from nowhere else."""

import json

from aiohttp import web
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

TOKEN = "ya29.loopback-token"


def log_in(serve, folder, monkeypatch):
    """Returns the list of grants that the token server has made."""
    grants = []

    async def grant(request):
        grants.append(dict(await request.post()))
        return web.json_response({"access_token": TOKEN, "expires_in": 3600})

    key = rsa.generate_private_key(public_exponent=65537, key_size=2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    account = {
        "type": "service_account",
        "project_id": "acme",
        "client_email": "evals@example.com",
        "private_key": key.decode(),
        "token_uri": f"{serve(grant)}/token",
    }
    (folder / "account.json").write_text(json.dumps(account))
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(folder / "account.json"))
    return grants
