"""A callback that tells a test what each process of a run went through."""

import json
import os
import signal

from lightning import Callback
from torch.nn.utils import parameters_to_vector

from radzoo.language.cache import digest


class Witness(Callback):
    """Records every iteration. With DOOMED set, saves after the second and dies after the third."""

    def on_train_epoch_end(self, trainer, module):
        weights = parameters_to_vector(module.parameters()).tolist()
        progress = json.dumps(module.progress(), default=lambda tensor: tensor.tolist())
        record = [module.steps_done, digest(weights), digest(progress)]
        with open(f"rank{trainer.global_rank}.jsonl", "a") as file:  # noqa: PTH123
            print(json.dumps(record), file=file)
        trainer.checkpoint_callback.every_seconds = 0 if module.iteration == 2 else 1000
        trainer.strategy.barrier()
        if module.iteration == 3 and os.environ["DOOMED"] == str(trainer.global_rank):
            os.kill(os.getpid(), signal.SIGKILL)
