"""An SMTP server on loopback: smtp_server.py [implicit|starttls CERTIFICATE KEY].

Prints its port, and then each mail as a line of JSON.
"""

import asyncio
import json
import ssl
import sys
from email import message_from_bytes, policy

from aiosmtpd.smtp import SMTP, AuthResult, Envelope, LoginPassword, Session


class Printer:
    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if address.startswith("nobody@"):
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        mail = message_from_bytes(envelope.original_content or b"", policy=policy.default)
        parts = {part.get_content_type(): part.get_content() for part in mail.iter_parts()}
        addresses = {"from": envelope.mail_from, "to": envelope.rcpt_tos, "ehlo": session.host_name}
        print(json.dumps({"subject": mail["Subject"], **addresses, **parts}), flush=True)
        return "250 OK"


def log_in(
    server: SMTP, session: Session, envelope: Envelope, mechanism: str, given: object
) -> AuthResult:
    known = LoginPassword(b"desk@sender.example", b"right-password")
    return AuthResult(success=given == known, handled=False)


async def main(mode: str = "plain", certificate: str = "", key: str = "") -> None:
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    if certificate:
        tls.load_cert_chain(certificate, key)

    def connection() -> SMTP:
        return SMTP(
            Printer(),
            hostname="localhost",
            authenticator=log_in,
            auth_require_tls=mode == "starttls",
            require_starttls=mode == "starttls",
            tls_context=tls if mode == "starttls" else None,
        )

    server = await asyncio.get_running_loop().create_server(
        connection, "127.0.0.1", 0, ssl=tls if mode == "implicit" else None
    )
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
