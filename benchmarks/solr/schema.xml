<?xml version="1.0" encoding="UTF-8"?>
<schema name="paragraphs" version="1.7">
  <fieldType name="string" class="solr.StrField" docValues="false"/>
  <fieldType name="english" class="solr.TextField">
    <analyzer>
      <tokenizer name="standard"/>
      <filter name="lowercase"/>
      <filter name="snowballPorter" language="English"/>
    </analyzer>
  </fieldType>
  <field name="id" type="string"/>
  <field name="text" type="english" storeOffsetsWithPositions="true"/>
  <uniqueKey>id</uniqueKey>
</schema>
