from transformers import AutoTokenizer, set_seed

from odetect.frames import Lexicon
from odetect.inference.loading import LoadedTagger
from odetect.inference.windows import WindowMaker
from odetect.models.modeling_event_tagger import EventTagger, load_encoder
from odetect.training.frame_data import frame_examples, role_names
from odetect.training.loop import Schedule, fit


def record(thing, frame):
    elements = [{"role": "Agent", "start": 0, "end": 3}, {"role": "Thing", "start": 9, "end": 9 + len(thing)}]
    return {
        "text": f"Ann sold {thing}.",
        "frames": [{"frame": frame, "unit": "sell.v", "spans": [[4, 8]], "elements": elements}],
    }


def test_the_heads_learn_targets_frames_and_roles(tiny_encoder, tmp_path):
    set_seed(0)
    lexicon = Lexicon(
        {"sold": {"Light": "sell", "Sound": "sell"}}, {name: ["Agent", "Thing", "Time"] for name in ("Light", "Sound")}
    )
    model = EventTagger.from_encoder(
        load_encoder(tiny_encoder), frames=list(lexicon.roles), roles=role_names(lexicon), role_size=24
    )
    model.set_asset("lexicon", lexicon.to_bytes())
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder).backend_tokenizer
    records = [record("the lamp", "Light"), record("a radio", "Sound")]
    examples = list(frame_examples(records, lexicon, WindowMaker(tokenizer), exhaustive=True))
    fit(model, examples, Schedule(epochs=150, learning_rate=5e-3, head_learning_rate=5e-3, checkpoints=1), tmp_path)
    parser = LoadedTagger.from_model(model, tokenizer).frame_parser(typed_only=False, arguments=True)
    for each in records:
        ((event,), (gold,)) = parser(each["text"]), each["frames"]
        assert (event["spans"], event["frame"]) == (gold["spans"], gold["frame"])
        assert [{key: role[key] for key in ("role", "start", "end")} for role in event["arguments"]] == gold["elements"]
