//! The models that the hub can fetch, each pinned to a commit and to its files' checksums.

pub(crate) const CONFIG_FILE: &str = "config.json";
pub(crate) const TOKENIZER_FILE: &str = "tokenizer.json";
pub(crate) const VOCABULARY_FILE: &str = "vocab.json";
pub(crate) const MERGES_FILE: &str = "merges.txt";
pub(crate) const WEIGHTS_FILE: &str = "model.safetensors";

/// A pretrained model at a fixed revision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Model {
    /// Says whether an English premise entails, is neutral to, or contradicts a hypothesis.
    EnglishNli,
    /// Like [`Model::EnglishNli`], for about a hundred languages.
    MultilingualNli,
    /// Scores an English query and a passage for relevance, with one logit.
    EnglishReranker,
    /// Like [`Model::EnglishReranker`], for other languages.
    MultilingualReranker,
    /// Gives English sentences of like meaning close vectors.
    EnglishEmbedder,
    /// Gives sentences of like meaning close vectors, across languages.
    MultilingualEmbedder,
    /// Marks the answer to an English question in a passage, or finds that there is none.
    EnglishReader,
    /// Like [`Model::EnglishNli`], but slower, and better at contradictions.
    LargeEnglishNli,
}

impl Model {
    /// The name on the hub, as `owner/model`.
    pub fn name(self) -> &'static str {
        self.snapshot().repository
    }

    /// The pinned commit.
    pub fn revision(self) -> &'static str {
        self.snapshot().revision
    }

    /// The size of all the model's files.
    pub fn download_bytes(self) -> u64 {
        self.snapshot().files.iter().map(|file| file.bytes).sum()
    }

    pub(crate) fn snapshot(self) -> &'static Snapshot {
        match self {
            Self::EnglishNli => &ENGLISH_NLI,
            Self::MultilingualNli => &MULTILINGUAL_NLI,
            Self::EnglishReranker => &ENGLISH_RERANKER,
            Self::MultilingualReranker => &MULTILINGUAL_RERANKER,
            Self::EnglishEmbedder => &ENGLISH_EMBEDDER,
            Self::MultilingualEmbedder => &MULTILINGUAL_EMBEDDER,
            Self::EnglishReader => &ENGLISH_READER,
            Self::LargeEnglishNli => &LARGE_ENGLISH_NLI,
        }
    }
}

pub(crate) struct Snapshot {
    pub repository: &'static str,
    pub revision: &'static str,
    pub files: &'static [PinnedFile],
}

pub(crate) struct PinnedFile {
    pub name: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
    /// The object id of a file that the repository keeps in Git itself, not in large-file storage.
    pub git_id: Option<&'static str>,
}

impl PinnedFile {
    /// The name under which every Hugging Face client caches this content.
    pub(crate) fn blob_name(&self) -> &'static str {
        self.git_id.unwrap_or(self.sha256)
    }
}

const ENGLISH_NLI: Snapshot = Snapshot {
    repository: "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    revision: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    files: &[
        PinnedFile {
            name: CONFIG_FILE,
            bytes: 1_090,
            sha256: "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57",
            git_id: Some("f5ae94167b1efbea3338ba93860abddc9f0de5f3"),
        },
        PinnedFile {
            name: TOKENIZER_FILE,
            bytes: 8_656_646,
            sha256: "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
            git_id: Some("f9bbf3fa0b51e2c1d9c2bf284e3de29c542720c7"),
        },
        PinnedFile {
            name: WEIGHTS_FILE,
            bytes: 368_877_646,
            sha256: "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
            git_id: None,
        },
    ],
};

const LARGE_ENGLISH_NLI: Snapshot = Snapshot {
    repository: "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    revision: "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    files: &[
        PinnedFile {
            name: CONFIG_FILE,
            bytes: 1_056,
            sha256: "7f9d420b616691c5b575bab8839719aefbddc656d8e1316519414b097ce43e3d",
            git_id: Some("4132f0331b3d94b85de11ade18e48e0dae07d2d2"),
        },
        PinnedFile {
            name: TOKENIZER_FILE,
            bytes: 8_648_889,
            sha256: "7aa118770f066a74530d161c7d0b994d0629cc0ff3a0df213f184192773f960a",
            git_id: Some("08e1fd9af8a65c4ab19cb0b3f6e1a83ee911f8fb"),
        },
        PinnedFile {
            name: WEIGHTS_FILE,
            bytes: 870_182_606,
            sha256: "c03cd208bf920b4fbbb182a0535859a566e8acc3477d2b536bf87b769978524b",
            git_id: None,
        },
    ],
};

const MULTILINGUAL_NLI: Snapshot = Snapshot {
    repository: "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    revision: "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    files: &[
        PinnedFile {
            name: CONFIG_FILE,
            bytes: 1_093,
            sha256: "bc7b85f164a17c1b007d87fb99d3676f4a4d2e6511d2288dd3f5334dc0f34e6b",
            git_id: Some("55f2e5c85e7becd0f4214f663141399697b94356"),
        },
        PinnedFile {
            name: TOKENIZER_FILE,
            bytes: 16_316_151,
            sha256: "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a",
            git_id: None,
        },
        PinnedFile {
            name: WEIGHTS_FILE,
            bytes: 557_652_046,
            sha256: "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
            git_id: None,
        },
    ],
};

const ENGLISH_RERANKER: Snapshot = Snapshot {
    repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
    revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    files: &[
        PinnedFile {
            name: CONFIG_FILE,
            bytes: 794,
            sha256: "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc",
            git_id: Some("88bc4f74b33a2073abc9a66cb532b889448ac3ed"),
        },
        PinnedFile {
            name: TOKENIZER_FILE,
            bytes: 711_396,
            sha256: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
            git_id: Some("688882a79f44442ddc1f60d70334a7ff5df0fb47"),
        },
        PinnedFile {
            name: WEIGHTS_FILE,
            bytes: 90_870_598,
            sha256: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
            git_id: None,
        },
    ],
};

const MULTILINGUAL_RERANKER: Snapshot = Snapshot {
    repository: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    revision: "1427fd652930e4ba29e8149678df786c240d8825",
    files: &[
        PinnedFile {
            name: CONFIG_FILE,
            bytes: 891,
            sha256: "cc2cfe51aa3fd759d21d21acf5dfd6994aa67a3c9210636d22e143699d336c77",
            git_id: Some("43ac97f1bef372d4f1d30a32f9a84baffcf6575d"),
        },
        PinnedFile {
            name: TOKENIZER_FILE,
            bytes: 17_082_660,
            sha256: "62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626",
            git_id: None,
        },
        PinnedFile {
            name: WEIGHTS_FILE,
            bytes: 470_592_698,
            sha256: "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4",
            git_id: None,
        },
    ],
};

const ENGLISH_EMBEDDER: Snapshot = Snapshot {
    repository: "sentence-transformers/all-MiniLM-L6-v2",
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    files: &[
        PinnedFile {
            name: CONFIG_FILE,
            bytes: 612,
            sha256: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
            git_id: Some("72b987fd805cfa2b58c4c8c952b274a11bfd5a00"),
        },
        PinnedFile {
            name: TOKENIZER_FILE,
            bytes: 466_247,
            sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
            git_id: Some("cb202bfe2e3c98645018a6d12f182a434c9d3e02"),
        },
        PinnedFile {
            name: WEIGHTS_FILE,
            bytes: 90_868_376,
            sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
            git_id: None,
        },
    ],
};

const MULTILINGUAL_EMBEDDER: Snapshot = Snapshot {
    repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    files: &[
        PinnedFile {
            name: CONFIG_FILE,
            bytes: 645,
            sha256: "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
            git_id: Some("c06d5b49495f044e6380e68a60538be17a6bd5d1"),
        },
        PinnedFile {
            name: TOKENIZER_FILE,
            bytes: 9_081_518,
            sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
            git_id: None,
        },
        PinnedFile {
            name: WEIGHTS_FILE,
            bytes: 470_641_600,
            sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
            git_id: None,
        },
    ],
};

const ENGLISH_READER: Snapshot = Snapshot {
    repository: "deepset/roberta-base-squad2",
    revision: "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
    files: &[
        PinnedFile {
            name: CONFIG_FILE,
            bytes: 571,
            sha256: "64fa58495a722d57609c22f199824bfe98c19be068136a70c268214a08cb8060",
            git_id: Some("a1f66a8df792b74eb796ed468eb1fcb1d739d558"),
        },
        PinnedFile {
            name: VOCABULARY_FILE,
            bytes: 898_822,
            sha256: "06b4d46c8e752d410213d9548eb27a54db70fda0319b6271fb8d59dead5e1cab",
            git_id: Some("0a39732b2d8be8e493cab3da68b68cc3e28221de"),
        },
        PinnedFile {
            name: MERGES_FILE,
            bytes: 456_318,
            sha256: "1ce1664773c50f3e0cc8842619a93edc4624525b728b188a9e0be33b7726adc5",
            git_id: Some("226b0752cac7789c48f0cb3ec53eda48b7be36cc"),
        },
        PinnedFile {
            name: WEIGHTS_FILE,
            bytes: 496_254_442,
            sha256: "ac5db66fdcfecb400345d09787b71009d60805ef9883451071669cf951b5e2c7",
            git_id: None,
        },
    ],
};
