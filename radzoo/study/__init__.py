"""The paper's study, with controls that make its comparison fair."""
