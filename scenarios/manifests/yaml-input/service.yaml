apiVersion: v1
kind: Service
metadata:
  name: web
  labels: {}
spec:
  headless: yes
  version: "1.10"
  weight: 0.1
  selector: ~
  ports:
    - port: 80
    - port: 443
      name: tls
