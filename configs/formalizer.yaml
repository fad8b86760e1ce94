# formalizer-v1: adapters on Flan-T5's encoder, trained on generated instructions. A step is a text.
seed_everything: 0
trainer:
  default_root_dir: runs/formalizer
  # On a processor with no bfloat16 instructions, 32-true is faster.
  precision: bf16-mixed
  check_val_every_n_epoch: 36
model:
  class_path: radzoo.formalizer.module.FormalizerModule
  init_args:
    model:
      class_path: radzoo.formalizer.model.Formalizer
    total_steps: 110_592
    anneal_steps: 110_592
data:
  class_path: radzoo.formalizer.data.InstructionData
