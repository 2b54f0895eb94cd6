title: "spacy_rpee"
description: >
  From a corpus to an installable event extractor. `spacy project run all` trains on the sample.
  For another corpus: `spacy project run all . --vars.corpus ace05-e+ --vars.source FOLDER`.
  The dot is needed, and relative paths start from this folder.

vars:
  # sample, ace05-e, ace05-e+, ere-en, phee, geneva or wikievents. Any other name is a corpus of your
  # own, whose folder holds train.jsonl, dev.jsonl and test.jsonl.
  corpus: "sample"
  # The corpus's folder. The sample needs none.
  source: ""
  # A folder of split lists. Without one, the usual split; ACE's and ERE's is downloaded.
  splits: ""
  # fast, accurate or paper
  preset: "fast"
  device: "auto"
  # A hub name or folder, in place of the preset's encoder.
  encoder: ""
  # Changes to the config, as in "system.seed=1; phases.epochs=3".
  settings: ""
  # Where everything is written.
  work: "work"
  # The folders that the data of en_rpee and en_rpee_sm is built from.
  wikievents: ""
  framenet: ""
  # The folder with the repositories of the real news text, which corpora/real-news/README.md lists.
  news_text: ""
  # Experiments keep each run's scores here, and do not make a run twice.
  results: "project/results"
  # How many runs go at once, and how many new ones to make before stopping (-1: all).
  jobs: 1
  limit: -1
  seeds: 3
  ks: "1,2,4,8,16"
  # TextEE's folder with split1 to split5 of PHEE. With it, compare trains on those and makes no baselines.
  textee: ""
  # The pipeline that the benchmark times, and that the learning curve adds to.
  base: "en_rpee"
  # The corpus's types for the learning curve, and its numbers of sentences.
  types: ""
  sizes: "25,100,400"
  # The benchmark's small pipeline, and its texts: news articles, short posts, and one long document.
  small: "en_rpee_sm"
  news: "corpora/news/world.jsonl"
  posts: "corpora/news/wire.jsonl"
  document: "corpora/news/courts.jsonl"

workflows:
  all: [convert, pretrain, train, tune, evaluate, package]
  en_rpee: [real-news, en_rpee-data, en_rpee-start, en_rpee-train, en_rpee-score, en_rpee-install]
  en_rpee_sm: [real-news, en_rpee-data, en_rpee_sm-data, en_rpee_sm-distill, en_rpee_sm-score, en_rpee_sm-install]
  ablate: [convert, ablate-runs]
  sweep: [convert, sweep-runs]
  compare: [convert, compare-runs]
  curve: [convert, curve-runs]

commands:
  # It names no outputs, so it always runs and notices a changed source.
  - name: convert
    help: "Convert the corpus to DocBin, and report what was dropped"
    script:
      - >-
        python project/convert.py "${vars.corpus}" "${vars.work}/${vars.corpus}/corpus"
        --source "${vars.source}" --splits "${vars.splits}"

  - name: pretrain
    help: "Pretrain SESA, with its event encoder"
    script:
      - >-
        python -m spacy_rpee train "${vars.work}/${vars.corpus}/corpus/train.spacy"
        --dev "${vars.work}/${vars.corpus}/corpus/dev.spacy" --device ${vars.device}
        --step pretrain --preset ${vars.preset} --encoder "${vars.encoder}" --set "${vars.settings}"
        --output "${vars.work}/${vars.corpus}/pretrained"
    deps:
      - "${vars.work}/${vars.corpus}/corpus/train.spacy"
      - "${vars.work}/${vars.corpus}/corpus/dev.spacy"
    outputs: ["${vars.work}/${vars.corpus}/pretrained"]

  - name: train
    help: "Train triggers and arguments from SESA's encoder"
    script:
      - >-
        python -m spacy_rpee train "${vars.work}/${vars.corpus}/corpus/train.spacy"
        --dev "${vars.work}/${vars.corpus}/corpus/dev.spacy" --device ${vars.device}
        --step events --from "${vars.work}/${vars.corpus}/pretrained"
        --output "${vars.work}/${vars.corpus}/untuned"
    deps: ["${vars.work}/${vars.corpus}/pretrained"]
    outputs: ["${vars.work}/${vars.corpus}/untuned"]

  - name: tune
    help: "Tune the thresholds on dev data"
    script:
      - >-
        python -m spacy_rpee train "${vars.work}/${vars.corpus}/corpus/train.spacy"
        --dev "${vars.work}/${vars.corpus}/corpus/dev.spacy" --device ${vars.device}
        --step thresholds --from "${vars.work}/${vars.corpus}/untuned"
        --output "${vars.work}/${vars.corpus}/model"
    deps: ["${vars.work}/${vars.corpus}/untuned"]
    outputs: ["${vars.work}/${vars.corpus}/model"]

  - name: evaluate
    help: "Score the test set"
    script:
      - >-
        python -m spacy_rpee evaluate "${vars.work}/${vars.corpus}/corpus/test.spacy"
        --model "${vars.work}/${vars.corpus}/model" --device ${vars.device}
        --output "${vars.work}/${vars.corpus}/metrics.json"
    deps: ["${vars.work}/${vars.corpus}/model", "${vars.work}/${vars.corpus}/corpus/test.spacy"]
    outputs: ["${vars.work}/${vars.corpus}/metrics.json"]

  - name: package
    help: "Build the wheel en_rpee_<corpus>"
    script:
      - >-
        python project/package.py "${vars.work}/${vars.corpus}/model" "${vars.corpus}"
        "${vars.work}/${vars.corpus}/dist"
    deps: ["${vars.work}/${vars.corpus}/model", "project/package.py"]
    outputs: ["${vars.work}/${vars.corpus}/dist"]

  - name: ablate-runs
    help: "Take each part of the method out in turn"
    script:
      - >-
        python project/experiments/run.py ablate "${vars.corpus}" --preset ${vars.preset}
        --work "${vars.work}" --results "${vars.results}" --encoder "${vars.encoder}"
        --settings "${vars.settings}" --device ${vars.device} --jobs ${vars.jobs} --limit ${vars.limit}
        --seeds ${vars.seeds}

  - name: sweep-runs
    help: "Plot precision, recall and F1 over K and the threshold"
    script:
      - >-
        python project/experiments/run.py sweep "${vars.corpus}" --preset ${vars.preset}
        --work "${vars.work}" --results "${vars.results}" --encoder "${vars.encoder}"
        --settings "${vars.settings}" --device ${vars.device} --jobs ${vars.jobs} --limit ${vars.limit}
        --ks "${vars.ks}"

  - name: compare-runs
    help: "Score baselines on the same data"
    script:
      - >-
        python project/experiments/run.py compare "${vars.corpus}" --preset ${vars.preset}
        --work "${vars.work}" --results "${vars.results}" --encoder "${vars.encoder}"
        --settings "${vars.settings}" --device ${vars.device} --jobs ${vars.jobs} --limit ${vars.limit}
        --source "${vars.source}" --textee "${vars.textee}"

  - name: curve-runs
    help: "Learn new types from few sentences, with and without a base"
    script:
      - >-
        python project/experiments/run.py curve "${vars.corpus}" --preset ${vars.preset}
        --work "${vars.work}" --results "${vars.results}" --encoder "${vars.encoder}"
        --settings "${vars.settings}" --device ${vars.device} --jobs ${vars.jobs} --limit ${vars.limit}
        --base "${vars.base}" --types "${vars.types}" --sizes "${vars.sizes}"

  - name: benchmark
    help: "Measure the speed and memory of both pipelines, and of each way to call one"
    script:
      - >-
        python -m project.benchmark "${vars.news}" "${vars.posts}" "${vars.document}"
        "${vars.work}/benchmark.json" --large "${vars.base}" --small "${vars.small}"

  - name: real-news
    help: "Join the labels of real news to their texts"
    script:
      - python -m project.real_news join "${vars.news_text}" "${vars.work}/real-news"

  - name: en_rpee-data
    help: "Build en_rpee's data from the written news text, WikiEvents and FrameNet"
    script:
      - >-
        python project/news_data/build.py --wikievents "${vars.wikievents}" --framenet "${vars.framenet}"
        --output "${vars.work}/en_rpee/data"
    deps: ["corpora", "project/news_data"]
    outputs: ["${vars.work}/en_rpee/data"]

  - name: en_rpee-start
    help: "Train en_rpee's first stage, on ACE's types"
    script:
      - >-
        python -m spacy_rpee train "${vars.work}/en_rpee/data/train.jsonl"
        --dev "${vars.work}/en_rpee/data/dev.jsonl" --schema corpora/schemas/news.json
        --adapters --device ${vars.device} --output "${vars.work}/en_rpee/start"
        --set components.rpee_encoder.model.adapter_rank=16
        --set components.rpee_encoder.model.frozen_layers=6
        --set components.rpee_triggers.model.score_spans=false
        --set components.rpee_arguments.model.second_reader_width=0 --set components.rpee_arguments.max_length=10
        --set components.rpee_arguments.further_threshold=0.7
        --set phases.sesa_epochs=0 --set phases.epochs=3 --set phases.evaluations=2
        --set training.batcher.size=12 --set training.batcher.negative_ratio=null
        --encoder "${vars.encoder}" --set "${vars.settings}"
    deps: ["${vars.work}/en_rpee/data"]
    outputs: ["${vars.work}/en_rpee/start"]

  - name: en_rpee-train
    help: "Go on with real news, for fifty types and incidents"
    script:
      - >-
        python -m spacy_rpee train "${vars.work}/real-news/train.jsonl" "${vars.work}/en_rpee/data/beside-real.jsonl"
        --dev "${vars.work}/real-news/dev.jsonl" --schema corpora/schemas/news-50.yaml
        --init "${vars.work}/en_rpee/start" --device ${vars.device} --output "${vars.work}/en_rpee/second" --resume
        --set components.rpee_arguments.model.second_reader_width=128 --set components.rpee_arguments.max_length=14
        --set phases.epochs=2.2 --set phases.evaluations=2 --set training.batcher.negative_ratio=0.35
        --set "${vars.settings}"
      - >-
        python project/news_data/realis.py "${vars.work}/en_rpee/second" "${vars.work}/real-news"
        "${vars.work}/en_rpee/model"
    deps: ["${vars.work}/en_rpee/start", "${vars.work}/en_rpee/data", "${vars.work}/real-news"]
    outputs: ["${vars.work}/en_rpee/model"]

  - name: en_rpee-score
    help: "Score it on the held-out test sets"
    script:
      - >-
        python project/score_en_rpee.py "${vars.work}/en_rpee/model" "${vars.work}/en_rpee/data"
        "${vars.work}/real-news" "${vars.work}/en_rpee/metrics.json"
    deps: ["${vars.work}/en_rpee/model", "${vars.work}/en_rpee/data", "project/score_en_rpee.py"]
    outputs: ["${vars.work}/en_rpee/metrics.json"]

  - name: real-news-curve
    help: "Train fast on a quarter, a half and all of the real news"
    script:
      - python project/news_data/curve.py "${vars.work}/real-news" "${vars.results}/real-news-curve.json"

  - name: en_rpee-install
    help: "Put it in project/en_rpee, ready for pip"
    script:
      - python project/fill_en_rpee.py "${vars.work}/en_rpee/model"
    deps: ["${vars.work}/en_rpee/model"]

  - name: en_rpee_sm-data
    help: "Choose en_rpee_sm's unlabelled text, and make its denials"
    script:
      - >-
        python -m project.real_news rest "${vars.news_text}" "${vars.work}/real-news"
        "${vars.work}/en_rpee_sm/unlabelled.jsonl"
      - python project/news_data/denials.py "${vars.work}/real-news" "${vars.work}/en_rpee_sm/denials.jsonl"

  - name: en_rpee_sm-distill
    help: "Have the installed en_rpee teach it, on the CPU that int8 needs"
    script:
      - >-
        python -m spacy_rpee distill "${vars.work}/en_rpee_sm/unlabelled.jsonl" --teacher en_rpee --precision int8
        --labelled "${vars.work}/real-news/train.jsonl" --labelled "${vars.work}/en_rpee/data/beside-real.jsonl"
        --labelled "${vars.work}/en_rpee_sm/denials.jsonl" --dev "${vars.work}/real-news/dev.jsonl"
        --device cpu --output "${vars.work}/en_rpee_sm/model" --resume
    deps:
      - "${vars.work}/en_rpee_sm/unlabelled.jsonl"
      - "${vars.work}/en_rpee_sm/denials.jsonl"
      - "${vars.work}/en_rpee/data"
      - "${vars.work}/real-news"
    outputs: ["${vars.work}/en_rpee_sm/model"]

  - name: en_rpee_sm-score
    help: "Score it on the held-out test sets, in its own precision and in float32"
    script:
      - >-
        python project/score_en_rpee.py "${vars.work}/en_rpee_sm/model" "${vars.work}/en_rpee/data"
        "${vars.work}/real-news" "${vars.work}/en_rpee_sm/metrics.json"
      - >-
        python project/score_en_rpee.py "${vars.work}/en_rpee_sm/model" "${vars.work}/en_rpee/data"
        "${vars.work}/real-news" "${vars.work}/en_rpee_sm/metrics-float32.json" --precision float32
    deps: ["${vars.work}/en_rpee_sm/model", "${vars.work}/en_rpee/data", "project/score_en_rpee.py"]
    outputs: ["${vars.work}/en_rpee_sm/metrics.json", "${vars.work}/en_rpee_sm/metrics-float32.json"]

  - name: en_rpee_sm-install
    help: "Put it in project/en_rpee_sm, ready for pip"
    script:
      - python project/fill_en_rpee.py "${vars.work}/en_rpee_sm/model" --name en_rpee_sm
    deps: ["${vars.work}/en_rpee_sm/model"]
