import struct
import zlib


def labels_by_id(dataset):
    return {
        domain.name: dict(zip(domain.ids.tolist(), domain.labels.tolist(), strict=True))
        for domain in dataset.domains
    }


def all_notes(dataset):
    return " ".join([*dataset.notes, *(note for d in dataset.domains for note in d.notes)])


def png_header(width, height):
    chunks = (b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0), b"IDAT")
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
