<?xml version="1.0" encoding="UTF-8"?>
<!-- Documents come from the store, and are not kept here. A * is the hash of a field's name. -->
<schema name="dotori-text" version="1.7">
  <uniqueKey>id</uniqueKey>
  <field name="id" type="string" indexed="true" stored="true" required="true"/>
  <field name="_version_" type="long"/>
  <field name="key" type="long" indexed="true"/>
  <field name="sequence" type="long" indexed="true" stored="true"/>
  <!-- A deleted document stays, without this, so that no older version can come back. -->
  <field name="live" type="int" indexed="true"/>

  <field name="name" type="string"/>
  <field name="name_hash" type="long"/>
  <field name="link_hashes" type="long" multiValued="true"/>
  <field name="rank" type="float" default="0"/>

  <dynamicField name="terms_*" type="terms" multiValued="true"/>
  <dynamicField name="length_*" type="int"/>
  <field name="length" type="int"/>

  <dynamicField name="values_*" type="string" indexed="true" multiValued="true"/>
  <dynamicField name="numbers_*" type="double" indexed="true" multiValued="true"/>
  <dynamicField name="huge_*" type="string" indexed="true" docValues="false" multiValued="true"/>
  <dynamicField name="times_*" type="double" indexed="true" multiValued="true"/>
  <dynamicField name="texts_*" type="string" indexed="true" docValues="false" multiValued="true"/>
  <dynamicField name="kind_*" type="int" sortMissingLast="true"/>
  <dynamicField name="order_*" type="string" multiValued="true" sortMissingLast="true"/>
  <dynamicField name="group_*" type="long"/>

  <fieldType name="string" class="solr.StrField" indexed="false" stored="false"/>
  <fieldType name="int" class="solr.IntPointField" indexed="false" stored="false"/>
  <fieldType name="long" class="solr.LongPointField" indexed="false" stored="false"/>
  <fieldType name="float" class="solr.FloatPointField" indexed="false" stored="false"/>
  <fieldType name="double" class="solr.DoublePointField" indexed="false" stored="false"/>

  <!-- Text comes analysed: a space ends a position, | parts its terms, and _ holds an empty one. -->
  <fieldType name="terms" class="solr.TextField" stored="false" omitNorms="true"
             positionIncrementGap="32">
    <analyzer>
      <tokenizer name="whitespace" maxTokenLen="1000000"/>
      <filter name="stop" words="gap.txt"/>
      <filter name="patternCaptureGroup" pattern="([^|]+)" preserve_original="false"/>
    </analyzer>
  </fieldType>
</schema>
