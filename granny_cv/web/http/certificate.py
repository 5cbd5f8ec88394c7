"""A certificate of our own, since a browser gives its camera only to an encrypted page."""

from __future__ import annotations

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from granny_cv.files import write_atomic
from granny_cv.storage.folder import changing, data_dir

_LIFE = timedelta(days=397)  # Apple's devices refuse a longer one


def certificate_for(address: str) -> Path:
    """A file with its key. It is kept while it holds, so that a phone's warning need not come again."""
    path, names = (
        data_dir() / "certificate.pem",
        x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]),
    )
    with suppress(OSError, ValueError, TypeError, x509.ExtensionNotFound):
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        serialization.load_pem_private_key(path.read_bytes(), None)
        is_fresh = kept.not_valid_after_utc > datetime.now(UTC) + timedelta(days=2)
        if is_fresh and kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value == names:
            return path
    with changing():
        write_atomic(path, _self_signed(names))
    return path


def _self_signed(names: x509.SubjectAlternativeName) -> bytes:
    key, yesterday = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) - timedelta(days=1)
    us = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "granny-cv")])
    certificate = (
        x509.CertificateBuilder(us, us, key.public_key(), x509.random_serial_number())
        .not_valid_before(yesterday)
        .not_valid_after(yesterday + _LIFE)
        .add_extension(names, critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    return certificate.public_bytes(pem) + key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
