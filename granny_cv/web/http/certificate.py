"""A certificate of our own, so that pictures cross the home network encrypted."""

from __future__ import annotations

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

_LIFE = timedelta(days=397)  # Apple's devices refuse a longer one


def certificate_for(address: str, *earlier: bytes) -> bytes:
    """PEM, with its key. An earlier one is used while it holds, since a new one makes phones warn again."""
    names = x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))])
    return next((pem for pem in earlier if _holds(pem, names)), None) or _self_signed(names)


def _holds(pem: bytes, names: x509.SubjectAlternativeName) -> bool:
    with suppress(ValueError, TypeError, x509.ExtensionNotFound):
        certificate = x509.load_pem_x509_certificate(pem)
        serialization.load_pem_private_key(pem, None)
        its_names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        return its_names == names and certificate.not_valid_after_utc > datetime.now(UTC) + timedelta(days=2)
    return False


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
