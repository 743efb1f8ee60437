"""Upload a model, a dataset or labelled files to the Hugging Face Hub."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER")
    parser.add_argument("repo_id", metavar="REPO_ID", help="such as me/my-model")
    parser.add_argument("--public", action="store_true", help="a new repository is private without this")
    parser.add_argument("--dry-run", action="store_true", help="list what would be sent, and send nothing")


def run(options: Namespace) -> None:
    from odetect.hub.push import push

    print(push(options.folder, options.repo_id, private=not options.public, dry_run=options.dry_run))
