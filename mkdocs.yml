site_name: radzoo
site_description: A PyTorch Lightning model zoo for task-conditioned reinforcement learning
use_directory_urls: false
hooks: [tools/site_pages.py]
watch: [README.md, CHANGELOG.md, radzoo, tutorials]

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 4}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - radzoo: README.md
  - installation.md
  - models.md
  - Tutorials:
      - tutorials.md
      - tutorials/1-tour.md
      - tutorials/2-fine-tuning.md
      - tutorials/3-your-environment.md
      - tutorials/4-instructions.md
      - tutorials/5-cerlla.md
  - Tasks and language:
      - tasks.md
      - formulas.md
      - hoa.md
      - reward-machines.md
      - english.md
      - formalizer.md
      - synthesis.md
      - language-models.md
  - Learning:
      - encoders.md
      - training.md
      - ppo.md
      - environments.md
      - your-environment.md
      - python.md
      - compare.md
      - exporting.md
      - cerlla.md
  - Results:
      - benchmarks.md
      - study.md
      - speed.md
  - Reference:
      - architecture.md
      - api.md
      - CHANGELOG.md
