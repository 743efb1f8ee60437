"""One training run on Trainer, shared by every model."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import EarlyStoppingCallback, PreTrainedModel, Trainer, TrainerCallback, TrainingArguments
from transformers.trainer_callback import PrinterCallback, ProgressCallback

from odetect.training.batches import collate, make_batches


@dataclass(frozen=True)
class Schedule:
    epochs: int = 1
    batch_tokens: int = 512
    learning_rate: float = 1e-4
    head_learning_rate: float = 1e-3
    """For everything outside a pretrained encoder."""
    checkpoints: int = 8
    """How often in the run to save, and to validate."""
    patience: int = 4
    seed: int = 0


class _Progress(ProgressCallback):
    def on_log(self, args: Any, state: Any, control: Any, logs: Any = None, **kwargs: Any) -> None:
        # Trainer prints its logs to standard output, which is for results.
        shown = {key: f"{value:.3f}" for key, value in logs.items() if key in ("loss", "eval_score")}
        if shown and self.training_bar is not None:
            self.training_bar.set_postfix(shown)
        elif shown and state.is_world_process_zero:
            print(f"step {state.global_step}/{state.max_steps}", *(" ".join(i) for i in shown.items()), file=sys.stderr)

    def on_train_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if sys.stderr.isatty():
            super().on_train_begin(args, state, control, **kwargs)

    def on_step_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if self.training_bar is not None:
            super().on_step_end(args, state, control, **kwargs)

    def on_train_end(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if self.training_bar is not None:
            super().on_train_end(args, state, control, **kwargs)


class _MarkComplete(TrainerCallback):
    """A checkpoint that was cut short has no mark, and is not resumed from."""

    def on_save(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        if state.is_world_process_zero:
            Path(args.output_dir, f"checkpoint-{state.global_step}", "complete").touch()


class _ValidatingTrainer(Trainer):
    """Validates with the product's own scorer, on whole documents, and not on the loss of batches."""

    validate: Callable[[PreTrainedModel], float]
    control: Any

    def evaluate(self, *args: Any, **kwargs: Any) -> dict[str, float]:
        self.model.eval()
        # A tie goes to the later checkpoint: a small validation set is right long before the model is.
        metrics = {"eval_score": self.validate(self.model) + 1e-9 * self.state.global_step}
        self.model.train()
        self.log(dict(metrics))
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics


def has_fast_bfloat16() -> bool:
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu._is_avx512_bf16_supported())


def fit(
    model: PreTrainedModel,
    examples: Sequence[Any],
    schedule: Schedule,
    folder: Path,
    *,
    validate: Callable[[PreTrainedModel], float] | None = None,
    collator: Callable[[list[Any]], dict[str, Any]] = collate,
) -> None:
    """Train in place, resuming from the checkpoints in `folder`. With `validate`, stop early and keep the best."""
    batches = [
        batch
        for epoch in range(schedule.epochs)
        for batch in make_batches(examples, tokens=schedule.batch_tokens, seed=schedule.seed * 1000 + epoch)
    ]
    interval = min(0.999, 1 / schedule.checkpoints)
    on_cpu = not (torch.cuda.is_available() or torch.backends.mps.is_available())
    arguments = TrainingArguments(
        output_dir=str(folder),
        num_train_epochs=1,
        per_device_train_batch_size=1,  # an item is a whole batch
        train_sampling_strategy="sequential",
        warmup_steps=0.06,
        seed=schedule.seed,
        bf16=has_fast_bfloat16(),
        use_cpu=on_cpu,
        dataloader_pin_memory=False,
        remove_unused_columns=False,
        logging_steps=interval,
        save_steps=interval,
        save_total_limit=2,
        eval_strategy="steps" if validate else "no",
        eval_steps=interval,
        load_best_model_at_end=validate is not None,
        metric_for_best_model="score" if validate else None,
        ddp_find_unused_parameters=True,
        report_to="none",
    )
    if arguments.world_size > 1 and arguments.process_index == 0:
        print(f"Sharing the batches among {arguments.world_size} processes", file=sys.stderr)
    model.to(arguments.device)
    trained = [(name, weight) for name, weight in model.named_parameters() if weight.requires_grad]
    groups = [
        {"params": [weight for name, weight in trained if name.startswith("encoder.") == pretrained], "lr": rate}
        for pretrained, rate in ((True, schedule.learning_rate), (False, schedule.head_learning_rate))
    ]
    trainer = _ValidatingTrainer(
        model=model,
        args=arguments,
        train_dataset=batches,
        eval_dataset=[] if validate else None,
        data_collator=lambda items: collator(items[0]),
        optimizers=(torch.optim.AdamW([group for group in groups if group["params"]], fused=True), None),
        callbacks=[_MarkComplete()],
    )
    trainer.remove_callback(ProgressCallback)
    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(_Progress())
    if validate:
        trainer.validate = validate
        trainer.add_callback(EarlyStoppingCallback(schedule.patience))
    complete = sorted(folder.glob("checkpoint-*/complete"), key=lambda mark: int(mark.parent.name.split("-")[1]))
    trainer.train(resume_from_checkpoint=str(complete[-1].parent) if complete else None)
    trainer.accelerator.unwrap_model(model, keep_fp32_wrapper=False)  # leave mixed precision behind
    trainer.accelerator.wait_for_everyone()
    model.eval()
