"""A few sentences with all six layers, and a recipe for a model small enough to learn them in seconds."""

import json

# word/tag/head/relation/role or edge label[/entity]
SENTENCES = [
    "小红/nh/2/SBV/AGT/Nh 喜欢/v/0/HED/Root 熊猫/n/2/VOB/CONT 。/wp/2/WP/mPUNC",
    "老师/n/3/SBV/AGT 昨天/nt/3/ADV/TIME 去/v/0/HED/Root 南京/ns/3/VOB/LOC/Ns",
    "熊猫/n/2/SBV/AGT 吃/v/0/HED/Root 竹子/n/2/VOB/PAT",
    "小明/nh/3/SBV/AGT/Nh 今天/nt/3/ADV/TIME 买/v/0/HED/Root iPad/ws/3/VOB/PAT ！/wp/3/WP/mPUNC",
]
ROLES = {"SBV": "A0", "VOB": "A1", "ADV": "ARGM-TMP"}
TABLES = [[item.split("/") for item in sentence.split()] for sentence in SENTENCES]
TEXTS = ["".join(row[0] for row in table) for table in TABLES]
ENCODER = {
    "kind": "local",
    "layers": 1,
    "width": 32,
    "attention_width": 32,
    "feed_forward_width": 64,
    "pair_buckets": 512,
}
HEADS = {"entity_width": 16, "entity_attention_heads": 2, "arc_width": 32, "label_width": 32}
CORPORA = [
    {"files": ["toy.conllu"], "heads": ["ltp_seg", "ltp_pos", "ltp_dep", "ltp_sdp"]},
    {"files": ["toy.bio"], "heads": ["ltp_ner"]},
    {"files": ["toy.roles"], "format": "role-columns", "heads": ["ltp_srl"]},
]
SCHEDULE = {"steps": 150, "rows": 120, "draws": 3, "rate": 0.01, "dropout": 0, "save_every": 50}


def write_corpora(folder):
    def write(name, line):
        blocks = ("".join(line(number, *row) + "\n" for number, row in enumerate(table, 1)) for table in TABLES)
        (folder / name).write_text("\n".join(blocks), encoding="utf-8")

    write(
        "toy.conllu",
        lambda n, word, tag, head, relation, edge, *_: f"{n} {word} _ _ {tag} _ {head} {relation} {head}:{edge} _",
    )
    write("toy.bio", lambda n, word, *row: f"{word} {'S-' + row[4] if row[4:] else 'O'}")
    write(
        "toy.roles",
        lambda n, word, tag, head, relation, *_: (
            f"{word} {'Y' if head == '0' else '_'} {'B-' + ROLES[relation] if relation in ROLES else 'O'}"
        ),
    )
    (folder / "toy.txt").write_text("\n".join(TEXTS), encoding="utf-8")


def write_recipe(folder, name, schedule=(), **changes):
    recipe = {"name": name, "encoder": ENCODER, "heads": HEADS, "window": 32, "train": CORPORA, "dev": CORPORA}
    path = folder / f"{name}.json"
    path.write_text(json.dumps(recipe | changes | {"schedule": SCHEDULE | dict(schedule)}))
    return path
