<?xml version="1.0" encoding="UTF-8"?>
<!-- An OpenCCG grammar for the texts and logical forms of train.jsonl. -->
<grammar name="restaurants">
  <lexicon file="lexicon.xml"/>
  <morphology file="morph.xml"/>
  <rules file="rules.xml"/>
</grammar>
