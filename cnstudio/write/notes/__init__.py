"""Why a draft scores as it does: by word, sentence, passage and chapter."""
