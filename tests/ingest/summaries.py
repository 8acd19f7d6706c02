def labels_by_id(dataset):
    return {
        domain.name: dict(zip(domain.ids.tolist(), domain.labels.tolist(), strict=True))
        for domain in dataset.domains
    }


def all_notes(dataset):
    return " ".join([*dataset.notes, *(note for d in dataset.domains for note in d.notes)])
