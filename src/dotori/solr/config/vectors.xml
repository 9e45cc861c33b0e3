<?xml version="1.0" encoding="UTF-8"?>
<!-- A document's passages are its children, so one update replaces them all. -->
<schema name="dotori-vectors" version="1.7">
  <uniqueKey>id</uniqueKey>
  <field name="id" type="string" stored="true" required="true"/>
  <field name="_root_" type="string" docValues="false"/>
  <field name="_version_" type="long" indexed="false"/>
  <field name="key" type="long"/>
  <field name="sequence" type="long" stored="true"/>
  <field name="live" type="int"/>
  <field name="digests" type="long" indexed="false" multiValued="true"/>
  <field name="codes" type="binary"/>

  <field name="owner" type="long"/>
  <field name="vector" type="vector"/>

  <fieldType name="string" class="solr.StrField" stored="false"/>
  <fieldType name="int" class="solr.IntPointField" stored="false"/>
  <fieldType name="long" class="solr.LongPointField" stored="false"/>
  <fieldType name="binary" class="solr.BinaryField" indexed="false" docValues="false"/>
  <fieldType name="vector" class="solr.DenseVectorField" stored="false" vectorEncoding="BYTE"
             vectorDimension="DIMENSIONS" similarityFunction="cosine"/>
</schema>
